#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "octosph/vec3.h"

namespace octosph {

/// Triangles that cover a polygon, as indices of `corners`. It may be concave.
/// Assimp's own triangulation spills over notches whose corners line up, as those of drawn parts do.
std::vector<std::array<std::uint32_t, 3>> triangulated(std::span<const Vec3> corners);

}  // namespace octosph
