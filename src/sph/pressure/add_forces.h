// The velocities after the stages' forces, if there are any.
#pragma once

#include "sph/particles/records.h"

BEGIN_SHARED(sph)

PASS(AddForces)
  float dt;
  uint has_forces;
  READS(Velocity) velocities;
  READS(WallTerms) wall_terms;
  READS(Force) forces;
  WRITES(Velocity) predictions;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    Velocity velocity = gather(velocities, i);
    if (has_forces != 0u) velocity.value += (dt * gather(wall_terms, i).inverse_mass) * gather(forces, i).value;
    predictions[i] = velocity;
  }
END_PASS

END_SHARED
