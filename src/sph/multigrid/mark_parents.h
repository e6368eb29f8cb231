// Marks, for each coarser level in turn, the elements of the first level with which one of its own begins. So one scan
// numbers the elements of all levels.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

PASS(MarkParents)
  uint leaf_count;
  READS(Element) leaves;
  WRITES(uint) marks;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    uint leaf = i % leaf_count;
    uint rise = i / leaf_count + 1u;
    bool goes_on = is_same_place(halved(leaves[leaf].at, rise), halved(leaves[max(leaf, 1u) - 1u].at, rise));
    marks[i] = leaf == 0u || !goes_on ? 1u : 0u;
  }
END_PASS

END_SHARED
