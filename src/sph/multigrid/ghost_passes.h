// The passes that join a rank's elements to the ghosts of other ranks' own.
#pragma once

#include "domain/stretches.h"
#include "sph/multigrid/elements.h"

namespace octosph::sph {

FUNCTION int3 first_cell_at(LevelShape shape, uint3 at) {
  return shape.low + int3(int(at.x << shape.level), int(at.y << shape.level), int(at.z << shape.level));
}

NATIVE_PASS(PlaceElements)
  LevelShape shape;
  const Element* elements;
  uint4* cells;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    cells[i] = cell_record({first_cell_at(shape, elements[i].at), {}}, 0);
  }
END_PASS

// Looks among the ghosts, which lie along the curve, for each neighbor that LinkElements did not find.
NATIVE_PASS(LinkGhosts)
  LevelShape shape;
  domain::Stretches stretches;
  uint count;
  uint ghost_count;
  const Element* elements;
  const uint4* ghost_cells;
  uint* neighbors;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    const uint3 way = way_of_entry(i);
    if (!is_way_on(shape, way) || neighbors[i] != NO_ELEMENT) return;
    const int3 cell = first_cell_at(shape, place_beside(shape, elements[i / NEIGHBORHOOD].at, way));
    if (stretches.owner_of(cell) == stretches.own) return;
    const domain::Key key = stretches.key_of(cell);
    uint low = 0;
    for (uint high = ghost_count; low < high;) {
      const uint middle = low + (high - low) / 2;
      if (stretches.key_of(cell_in(ghost_cells[middle])) < key) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    if (low < ghost_count && !are_other_cells(ghost_cells[low], cell_record({cell, {}}, 0))) neighbors[i] = count + low;
  }
END_PASS

}  // namespace octosph::sph
