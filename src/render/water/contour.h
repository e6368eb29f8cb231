// Marching cubes over a Field's fine nodes, which are half a spacing apart.
#pragma once

#include <array>
#include <vector>

#include "render/water/field.h"

namespace octosph::water {

struct Contour {
  std::vector<float3> vertices;
  std::vector<std::array<uint, 3>> triangles;
};

/// Where the liquid ends, at air or at a wall. The field must be on the host. The result does not depend on `threads`.
Contour contour_of(const Field& field, uint brick_count, int threads);

}  // namespace octosph::water
