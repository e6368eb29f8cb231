// Whether a point lies inside closed solids that are laid out as walls/walls.h says.
#ifndef OCTOSPH_WALLS_WALL_INTERIOR_H
#define OCTOSPH_WALLS_WALL_INTERIOR_H

#include "walls/walls.h"

BEGIN_SHARED(walls)

// From inside, a ray crosses an odd number of facets, and so does its opposite. It is askew to miss their edges.
FUNCTION bool is_inside(READS(uint4) walls, FacetCursor cursor) {
  float3 ray = 4.0f * sum_of_magnitudes(vector_in(solid_record(walls, solid_of(cursor), SOLID_SIZE))) *
               float3(1.0f, 0.0137f, 0.0071f);
  uint first_node = cursor.node;
  ROLLED for (uint turn = 0u; turn < 2u; turn++) {
    uint crossings = 0u;
    cursor.node = first_node;
    while (next_crossed_facet(walls, cursor, cursor.place + ray)) crossings++;
    if (crossings % 2u == 0u) return false;
    ray = -ray;
  }
  return true;
}

FUNCTION bool is_inside_any(READS(uint4) walls, Space space, Position position) {
  bool is_found = false;
  FacetCursor cursor = facets_near(walls, position, 0.0f);
  while (enter_next_solid(walls, space, cursor)) {
    if (is_inside(walls, cursor)) is_found = true;
  }
  return is_found;
}

END_SHARED

#endif
