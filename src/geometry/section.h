// The curves in which a plane cuts a mesh, and the prism that has them as its section.
#pragma once

#include <vector>

#include "geometry/triangle_mesh.h"
#include "octosph/scene.h"

namespace octosph::geometry {

using Polyline = std::vector<Vec3>;

/// Its points have 0 on `axis`.
struct Section {
  int axis = 2;
  std::vector<Polyline> loops;
  std::vector<Polyline> open_lines;  ///< Of sheets.

  /// Joins the ends of each open line that is not straight, as a lid would.
  void close_lines();
};

/// Across an axis, through the middle of the mesh's extent. A mesh that lies flat in that plane gives its outline.
Section middle_section(const TriangleMesh& mesh, int axis);

/// Closed and wound outward around the loops, of which one that lies within another is a hole. Open lines give sheets.
TriangleMesh prism_of(const Section& section, Interval span);

/// Without the faces that look along z.
TriangleMesh sides_of(TriangleMesh prism);

}  // namespace octosph::geometry
