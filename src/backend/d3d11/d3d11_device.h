#pragma once

#include <memory>

#include "core/device.h"

namespace octosph {

/// Ends the description of a device that only emulates a GPU.
constexpr std::string_view IN_SOFTWARE = ", in software";

/// Says why not, instead of throwing, where there is no device.
DeviceInfo describe_d3d11();
std::unique_ptr<Device> open_d3d11();

}  // namespace octosph
