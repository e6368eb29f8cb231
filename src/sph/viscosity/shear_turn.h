// The next direction of conjugate gradients.
#pragma once

#include "sph/viscosity/shear.h"

BEGIN_SHARED(sph)

PASS(ShearTurn)
  float kept;
  float stiffness;
  READS(Velocity) residuals;
  READS(Velocity) last_directions;
  READS(Velocity) viscosities;
  READS(float) viscosity_scales;
  WRITES(Velocity) directions;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    float viscosity = viscosity_in(gather(viscosities, i)) * viscosity_scales[i];
    Velocity direction = {gather(residuals, i).value, asuint(viscosity)};
    if (stiffness > 0.0f) direction.value *= preconditioner_of(direction, stiffness);
    direction.value += kept * gather(last_directions, i).value;
    directions[i] = direction;
  }
END_PASS

END_SHARED
