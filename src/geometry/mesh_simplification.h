// Takes vertices out of a mesh by collapsing edges.
#pragma once

#include <vector>

#include "geometry/triangle_mesh.h"

namespace octosph::geometry {

/// The result has some of the mesh's own vertices, and passes within `tolerance` of all of them. What was closed stays
/// closed, however it is wound. `must_stay` has an entry for each vertex. Expects equal vertices to be merged already.
TriangleMesh simplified(const TriangleMesh& mesh, double tolerance, const std::vector<bool>& must_stay);

}  // namespace octosph::geometry
