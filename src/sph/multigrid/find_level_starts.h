// For each coarser level, how many elements those before it have, the first level aside.
#pragma once

#include "core/shared.h"

BEGIN_SHARED(sph)

PASS(FindLevelStarts)
  uint leaf_count;
  READS(uint) numbers;  // The scanned marks of MarkParents.
  WRITES(uint) starts;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) { starts[i] = numbers[i * leaf_count]; }
END_PASS

END_SHARED
