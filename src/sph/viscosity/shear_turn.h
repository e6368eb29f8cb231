// The next direction of conjugate gradients.
#pragma once

#include "sph/particles/records.h"

BEGIN_SHARED(sph)

PASS(ShearTurn)
  float kept;
  READS(Velocity) residuals;
  READS(Velocity) last_directions;
  READS(Velocity) velocities;
  READS(float) viscosity_scales;
  WRITES(Velocity) directions;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    float viscosity = viscosity_in(gather(velocities, i)) * viscosity_scales[i];
    Velocity direction = {gather(residuals, i).value + kept * gather(last_directions, i).value, asuint(viscosity)};
    directions[i] = direction;
  }
END_PASS

END_SHARED
