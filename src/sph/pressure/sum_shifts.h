// Gives the mean shift, and whether any of the liquid touches a wall.
#pragma once

#include "sph/particles/step.h"

BEGIN_SHARED(sph)

PASS(SumShifts)
  READS(Shift) shifts;
  READS(WallTerms) wall_terms;
  REDUCES(4, 1)  // Mass times the shift, and mass.

  FUNCTION void run(uint i, REDUCTION reduction) {
    WallTerms wall = gather(wall_terms, i);
    float mass = 1.0f / wall.inverse_mass;
    reduce_vector(reduction, mass * move_in(shifts[i]));
    reduction.sum[3] = mass;
    reduction.maximum[0] = dot(area_in(wall), area_in(wall)) > 0.0f ? 1 : 0;
  }
END_PASS

END_SHARED
