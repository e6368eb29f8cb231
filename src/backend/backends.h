#pragma once

#include <memory>

#include "core/device.h"

namespace octosph {

class Porter;

namespace water {
class Painter;
}

/// The device that `options` asks for. Throws Error if it is a GPU and there is none.
std::unique_ptr<Device> open_device(const BackendOptions& options);

/// The same device's description, without starting it.
DeviceInfo describe_device(const BackendOptions& options);

/// For the CPU's device or CUDA's, which must outlive it.
std::unique_ptr<water::Painter> painter_on(Device& device, int threads);

/// For CUDA's device, which must outlive it. Any other has none.
std::unique_ptr<Porter> gpu_porter(Device& device);

}  // namespace octosph
