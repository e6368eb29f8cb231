// Marks each inner node at the first particle of its second child. A scan of the marks then numbers the nodes.
#ifndef OCTOSPH_TREE_MARK_NODES_H
#define OCTOSPH_TREE_MARK_NODES_H

#include "tree/runs.h"

BEGIN_SHARED

PASS(MarkNodes)
  Extent extent;
  READS(uint4) cells;
  WRITES(uint) marks;
  TALLIES(1, 0)

  FUNCTION bool starts_second_child(uint i) {
    if (i == 0u) return false;
    uint level = common_level(cells, extent, i - 1u, i);
    if (level == 0u) return false;
    uint start = run_start(cells, extent, i - 1u, level - 1u);
    if (start > 0u) {
      if (common_level(cells, extent, start - 1u, start) <= level) return false;
    }
    return overfills_leaf(cells, extent, start, level);
  }

  FUNCTION void run(uint i, TALLY tally) {
    uint mark = starts_second_child(i) ? 1u : 0u;
    marks[i] = mark;
    tally.sum[0] = float(mark);
  }
END_PASS

END_SHARED

#endif
