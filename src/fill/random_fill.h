#pragma once

#include <optional>
#include <vector>

#include "core/ranks.h"
#include "geometry/region.h"

namespace octosph::fill {

/// Uniform points, the same on every platform. Gives nothing for a region with next to no volume. Each of `ranks`
/// draws them all, and keeps its part.
std::optional<std::vector<Vec3>> random_points(const geometry::Region& region, const RandomFill& fill,
                                               const Ranks& ranks = Ranks::alone());

}  // namespace octosph::fill
