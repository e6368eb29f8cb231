#pragma once

#include <vector>

#include "geometry/triangle_mesh.h"

namespace octosph {

/// For each triangle, the sum of the principal curvatures of the smooth surface that the mesh stands for. It points to
/// the hollow side, so winding does not matter. Sharp edges do not count.
std::vector<Vec3> curvatures_of(const TriangleMesh& mesh);

}  // namespace octosph
