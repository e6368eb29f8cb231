#pragma once

#include <memory>

#include "core/device.h"

namespace octosph {

class Porter;

namespace water {
class Painter;
}

/// Says why not, instead of throwing, where there is no driver or no card.
DeviceInfo describe_cuda();
std::unique_ptr<Device> open_cuda();

/// These two are for a device that `open_cuda` gave.
std::unique_ptr<water::Painter> cuda_painter(Device& cuda);
std::unique_ptr<Porter> cuda_porter(Device& cuda);

}  // namespace octosph
