// One word of each sort key.
#pragma once

#include "tree/keys.h"
#include "tree/node.h"

BEGIN_SHARED(tree)

PASS(CurveKeys)
  Extent extent;
  uint first_level;
  uint levels;          // 0 gives the key that puts removed particles last.
  READS(uint) hilbert;  // See tree/hilbert_table.cpp.
  READS(uint4) cells;
  WRITES(uint) order;
  WRITES(uint) keys;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    if (first_level == 0u) order[i] = i;
    uint4 cell = gather(cells, order[i]);
    if (levels == 0u) {
      keys[i] = cell.w == REMOVED ? 1u : 0u;
    } else {
      keys[i] = key_word(hilbert, cell_within(extent, cell), first_level, levels);
    }
  }
END_PASS

END_SHARED
