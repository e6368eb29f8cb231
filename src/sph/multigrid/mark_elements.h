// Marks the first particle of each element that is more than spray. A scan of the marks numbers the elements.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

PASS(MarkElements)
  LevelShape shape;
  uint count;
  READS(uint) order;
  READS(Cell) cells;
  READS(Row) rows;
  WRITES(uint) marks;
  REDUCES(1, 0)

  FUNCTION uint3 place_at(uint k) { return place_of_cell(shape, gather(cells, particle_at(shape, order, k))); }

  FUNCTION void run(uint i, REDUCTION reduction) {
    uint3 place = place_at(i);
    uint mark = 0u;
    if (i == 0u || !is_same_place(place, place_at(max(i, 1u) - 1u))) {
      for (uint k = i; k < count && mark == 0u; k++) {
        if (!is_same_place(place, place_at(k))) break;
        if (share_on_grid(rows[particle_at(shape, order, k)]) > 0.0f) mark = 1u;
      }
    }
    marks[i] = mark;
    reduction.sum[0] = float(mark);
  }
END_PASS

END_SHARED
