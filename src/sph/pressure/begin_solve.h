// The last pressure is the solve's first guess.
#pragma once

#include "sph/multigrid/with_mass.h"

BEGIN_SHARED(sph)

PASS(BeginSolve)
  READS(Local) locals;
  READS(WallTerms) wall_terms;
  WRITES(Local) pressures;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    pressures[i] = with_mass(gather(locals, i), 1.0f / gather(wall_terms, i).inverse_mass);
  }
END_PASS

END_SHARED
