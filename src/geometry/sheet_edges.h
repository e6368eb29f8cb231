// Where a sheet of no thickness ends.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/triangle_mesh.h"

namespace octosph {

/// An edge that only one triangle has.
struct FreeEdge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  Vec3 outward;  ///< Of length 1, in the triangle's plane.
};

struct SheetHole {
  Vec3 center;
  double width = 0;
};

/// Expects equal vertices to be merged already.
std::vector<FreeEdge> free_edges(const TriangleMesh& mesh);

/// The loops of edges that the sheet lies around. One missing triangle is a flaw, and no hole.
std::vector<SheetHole> sheet_holes(const TriangleMesh& mesh, std::span<const FreeEdge> edges);

/// A strip across each edge, wound to face outward, so that a ray can meet the sheet edge on.
TriangleMesh rim_strips(const TriangleMesh& mesh, std::span<const FreeEdge> edges, double thickness);

}  // namespace octosph
