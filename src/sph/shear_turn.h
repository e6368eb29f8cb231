// The next direction of conjugate gradients.
#ifndef OCTOSPH_SPH_SHEAR_TURN_H
#define OCTOSPH_SPH_SHEAR_TURN_H

#include "core/records.h"

BEGIN_SHARED

PASS(ShearTurn)
  float kept;
  READS(uint4) residuals;
  READS(uint4) last_directions;
  WRITES(uint4) directions;
  TALLIES(0, 0)

  FUNCTION void run(uint i, TALLY tally) {
    uint4 last = gather(last_directions, i);
    directions[i] = vector_record(vector_in(gather(residuals, i)) + kept * vector_in(last), last.w);
  }
END_PASS

END_SHARED

#endif
