// Mends a mesh until every edge lies on an even number of triangles. Any line then crosses it an even number of times,
// however its faces are wound.
#pragma once

#include <vector>

#include "geometry/triangle_mesh.h"

namespace octosph::geometry {

/// A connected part of a mesh, with a cap on each of its holes.
struct RepairedPart {
  struct Hole {
    double area = 0;
    std::size_t edges = 0;
  };

  std::vector<Triangle> triangles;
  double area = 0;  ///< Without the caps.
  std::vector<Hole> holes;

  /// One missing triangle, or a pinhole, which cannot be there by design.
  [[nodiscard]] bool is_surely_a_flaw(const Hole& hole) const { return hole.edges <= 3 || hole.area <= 5e-4 * area; }
};

/// Expects equal vertices to be merged already.
std::vector<RepairedPart> repaired_parts(const TriangleMesh& mesh);

}  // namespace octosph::geometry
