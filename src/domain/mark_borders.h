// Marks the chunks of the neighbor lists with a particle that another rank has a copy of. Only those list the halo.
#pragma once

#include "core/list_layout.h"

namespace octosph::domain {

NATIVE_PASS(MarkBorders)
  uint count;
  const uint* copies_before;
  uint* marks;
  REDUCES(0, 0)

  FUNCTION void run(uint chunk, REDUCTION /*reduction*/) const {
    marks[chunk] = copies_before[min((chunk + 1) * CHUNK, count)] != copies_before[chunk * CHUNK] ? 1 : 0;
  }
END_PASS

}  // namespace octosph::domain
