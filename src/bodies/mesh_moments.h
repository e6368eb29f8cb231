#pragma once

#include "bodies/moments.h"
#include "geometry/mesh_interior.h"

namespace octosph {

Moments area_moments(const TriangleMesh& mesh);

/// Of the space within any mesh, as MeshInterior defines it. Exact unless parts overlap or touch, and then sampled in
/// about `cells` cells along the surface. The measure is zero if there is no such space.
Moments volume_moments(const TriangleMesh& mesh, std::size_t cells);

/// In one pass, trusting the winding. The measure is zero unless the mesh is closed and wound one way.
Moments wound_volume_moments(const TriangleMesh& mesh);

/// 1 if the triangle is wound outward, -1 if inward, and 0 if it does not bound the interior.
int winding_of(const Triangle& triangle, const MeshInterior& interior);

}  // namespace octosph
