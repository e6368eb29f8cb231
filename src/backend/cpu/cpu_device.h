#pragma once

#include <memory>

#include "core/device.h"

namespace octosph {

/// No threads means one per core.
DeviceInfo describe_cpu(int threads);
std::unique_ptr<Device> open_cpu(int threads);

}  // namespace octosph
