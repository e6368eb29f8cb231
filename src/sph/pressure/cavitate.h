// Stops the pressure at cavitation.
#pragma once

#include "sph/particles/records.h"

BEGIN_SHARED(sph)

PASS(Cavitate)
  float cavitation_pressure;
  WRITES(Local) pressures;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    if (pressures[i].pressure < cavitation_pressure) pressures[i].pressure = cavitation_pressure;
  }
END_PASS

END_SHARED
