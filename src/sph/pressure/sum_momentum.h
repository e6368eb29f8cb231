// Gives the liquid's momentum, and whether any of it touches a wall.
#pragma once

#include "sph/particles/step.h"

BEGIN_SHARED(sph)

PASS(SumMomentum)
  float dt;
  READS(Velocity) predictions;
  READS(WallTerms) wall_terms;
  REDUCES(3, 1)  // The sums are times dt.

  FUNCTION void run(uint i, REDUCTION reduction) {
    WallTerms wall = gather(wall_terms, i);
    reduce_vector(reduction, (dt / wall.inverse_mass) * gather(predictions, i).value);
    reduction.maximum[0] = dot(area_in(wall), area_in(wall)) > 0.0f ? 1 : 0;
  }
END_PASS

END_SHARED
