// Writes the elements that MarkParents counted.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

PASS(ListParents)
  uint count;
  uint first_mark;      // Of the parents' level.
  READS(uint) numbers;  // The scanned marks.
  WRITES(Element) children;
  WRITES(Element) parents;
  REDUCES(0, 0)
  SCHEDULE(BATCHED)

  FUNCTION void run(uint i, REDUCTION reduction) {
    uint leaf = children[i].leaf;
    uint begun = numbers[first_mark + leaf + 1u];
    uint parent = begun - numbers[first_mark] - 1u;
    children[i].parent = parent;
    if (i + 1u == count) parents[parent].end = count;
    if (begun == numbers[first_mark + leaf]) return;
    parents[parent].at = halved(children[i].at, 1u);
    parents[parent].first = i;
    parents[parent].leaf = leaf;
    parents[parent].parent = 0u;
    if (parent > 0u) parents[parent - 1u].end = i;
  }
END_PASS

END_SHARED
