// Puts the cell records in order, and marks the first particle of each cell. A scan of the marks numbers the cells.
#pragma once

#include "core/records.h"

BEGIN_SHARED(tree)

PASS(MarkCells)
  READS(uint) order;
  READS(uint4) unsorted;
  WRITES(uint4) sorted;
  WRITES(uint) marks;
  REDUCES(1, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    uint4 cell = gather(unsorted, order[i]);
    uint4 before = gather(unsorted, order[max(i, 1u) - 1u]);
    uint mark = i == 0u || are_other_cells(cell, before) ? 1u : 0u;
    sorted[i] = cell;
    marks[i] = mark;
    reduction.sum[0] = float(mark);
  }
END_PASS

END_SHARED
