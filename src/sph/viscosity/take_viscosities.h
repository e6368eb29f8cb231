// Gives records the viscosities of others.
#pragma once

#include "sph/surface/surroundings.h"

BEGIN_SHARED(sph)

PASS(TakeViscosities)
  READS(Velocity) sources;
  WRITES(Velocity) targets;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    targets[i].viscosity_and_state = with_state(gather(sources, i).viscosity_and_state, targets[i].viscosity_and_state);
  }
END_PASS

END_SHARED
