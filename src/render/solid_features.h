// What a solid's triangles imply for drawing it. Nothing here depends on their winding, or on shared vertices.
#pragma once

#include <array>
#include <vector>

#include "geometry/triangle_mesh.h"

namespace octosph {

struct Facet {
  std::array<Vec3, 3> corners;
  std::array<Vec3, 3> normals;  ///< Averaged over the smooth faces at each corner. All three are on the same side.
};

struct SolidFeatures {
  std::vector<Facet> facets;
  std::vector<std::array<Vec3, 2>> outline;  ///< Rims, creases and the silhouette.
  bool has_rim = false;
};

/// For a mesh in the axes of the view, where the eye is at the origin.
SolidFeatures find_features(const TriangleMesh& mesh);

/// Whether the mesh is a vessel: whether it walls in, on nearly every side, its own middle or some of the liquid.
bool is_vessel(const TriangleMesh& mesh, const std::vector<Vec3>& liquid);

}  // namespace octosph
