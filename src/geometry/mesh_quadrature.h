// Points and vector areas with which to integrate over any mesh, however its faces are wound or sized.
#pragma once

#include <optional>
#include <vector>

#include "geometry/panel.h"

namespace octosph::geometry {

struct QuadratureRequest {
  double pitch = 0;
  double most_elements = 0;
  bool is_shell = false;  ///< Even a closed part then has two sides.
  Box window;             ///< The surface is clipped to this.
  Box ends;               ///< A face that looks along an axis is left out unless it lies between these.

  [[nodiscard]] bool is_end_face(const Box& bounds, Vec3 normal) const {
    const int axis = longest_axis(magnitudes(normal));
    return bounds.max[axis] <= ends.min[axis] || bounds.min[axis] >= ends.max[axis];
  }
};

/// Adds a twin with the opposite area for each element.
void add_other_sides(std::vector<AreaElement>& elements);

/// Areas point out of the space that MeshInterior defines, and sheets have both sides. Where the mesh bounds that
/// space, the elements give the exact force of a linear pressure. There are none if far too many would be needed.
std::vector<AreaElement> mesh_quadrature(const TriangleMesh& mesh, const QuadratureRequest& request);

/// The same surface, cut into pieces that are about as wide as the pitch. It has no value if there would be too many.
std::optional<std::vector<Panel>> mesh_panels(const TriangleMesh& mesh, const QuadratureRequest& request);

}  // namespace octosph::geometry
