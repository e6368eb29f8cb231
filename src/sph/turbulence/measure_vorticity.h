// The size of each particle's vorticity.
#pragma once

#include "sph/turbulence/eddy.h"

BEGIN_SHARED(sph)

PAIR_PASS(MeasureVorticity)
  Space space;
  READS(Local) locals;
  READS(Velocity) velocities;
  WRITES(Eddy) eddies;  // With the vorticity in the place of the viscosity.
  AT_NEIGHBORS((velocities))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    real3 vorticity;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.velocity = gather(velocities, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Velocity) velocity = gather(velocities, j);
    real3 towards = local_offset(space, gather(locals, j), pairs.local);
    pairs.vorticity += cross(pair_weight(space, towards) * towards, velocity.value - pairs.velocity.value);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    Eddy eddy = {pairs.velocity.value, length(pairs.vorticity)};
    eddies[i] = eddy;
  }
END_PASS

END_SHARED
