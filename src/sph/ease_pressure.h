// Implicit viscosity has to see all of the last pressure. This readies the push that leaves only the warm start.
#ifndef OCTOSPH_SPH_EASE_PRESSURE_H
#define OCTOSPH_SPH_EASE_PRESSURE_H

#include "sph/state.h"

BEGIN_SHARED

PASS(EasePressure)
  Step timing;
  READS(uint4) places;
  WRITES(Equation) equations;
  WRITES(uint4) loads;
  TALLIES(0, 0)

  FUNCTION void run(uint i, TALLY tally) {
    uint4 place = gather(places, i);
    equations[i].pressure = timing.warm_start * asfloat(place.w);
    loads[i] = with_value(place, (timing.warm_start - 1.0f) * asfloat(place.w));
  }
END_PASS

END_SHARED

#endif
