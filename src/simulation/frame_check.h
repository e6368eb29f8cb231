#pragma once

#include <algorithm>

#include "octosph/error.h"
#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph {

/// For a frame that a program made itself.
inline void check_frame(const Frame& frame, const Scene& scene) {
  const std::size_t size = frame.size();
  if (frame.positions.size() != size || frame.velocities.size() != size || frame.densities.size() != size ||
      frame.pressures.size() != size || frame.materials.size() != size ||
      (!frame.foam.empty() && frame.foam.size() != size)) {
    throw InputError("a frame's arrays must have one entry for each id");
  }
  if (size > 0 && std::ranges::max(frame.materials) >= scene.materials.size()) {
    throw InputError("a frame has a material that the scene lacks");
  }
}

}  // namespace octosph
