#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "octosph/vec3.h"

namespace octosph {

struct TriangleMesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<std::uint32_t, 3>> triangles;
};

}  // namespace octosph
