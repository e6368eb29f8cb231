// The passes that pack records for other ranks.
#pragma once

#include "core/shared.h"

namespace octosph::domain {

// Where each rank's items start in the sorted list.
NATIVE_PASS(FindRouteStarts)
  uint count;
  const uint* ranks;
  uint* starts;
  REDUCES(0, 0)

  FUNCTION void run(uint rank, REDUCTION /*reduction*/) const {
    uint low = 0;
    for (uint high = count; low < high;) {
      const uint middle = low + (high - low) / 2;
      if (ranks[middle] < rank) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    starts[rank] = low;
  }
END_PASS

// Copies the records of the listed items, or of all if there is no list.
NATIVE_PASS(PickRecords)
  uint records_each;
  const uint* items;
  const uint4* sources;
  uint4* targets;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    const std::size_t item = items != nullptr ? items[i] : i;
    for (uint at = 0; at < records_each; ++at)
      targets[std::size_t(i) * records_each + at] = sources[item * records_each + at];
  }
END_PASS

}  // namespace octosph::domain
