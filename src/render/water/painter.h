#pragma once

#include <memory>
#include <span>

#include "octosph/renderer.h"
#include "render/water/liquid.h"
#include "render/water/picture_passes.h"

namespace octosph::water {

/// All that one picture needs.
struct Shot {
  const Liquid& liquid;
  Solids solids;
  std::span<const float3> absorptions;
  Floor floor;  ///< Without its light.
  float ceiling;
  Lens lens;
};

/// Runs the passes on a device.
class Painter {
 public:
  virtual ~Painter() = default;
  virtual Picture paint(const Shot& shot) = 0;
};

std::unique_ptr<Painter> cpu_painter(Device& cpu, int threads);

}  // namespace octosph::water
