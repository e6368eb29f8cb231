#pragma once

#include <span>
#include <vector>

#include "core/ranks.h"
#include "octosph/vec3.h"

namespace octosph::bodies {

/// The particles at the start.
struct FirstLiquid {
  std::span<const std::vector<Vec3>> fluids{};  ///< This rank's share of each.
  Ranks* ranks = &Ranks::alone();
};

}  // namespace octosph::bodies
