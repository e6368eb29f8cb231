// One explicit sub-step of the eddy viscosity. The numerical damping counts towards that.
#pragma once

#include "sph/turbulence/eddy.h"

BEGIN_SHARED(sph)

PAIR_PASS(MixMomentum)
  Space space;
  float damping;
  float seconds;
  float share;  // Of the whole step.
  READS(Local) locals;
  READS(WallTerms) wall_terms;
  READS(Eddy) eddies;
  WRITES(Eddy) mixed;
  WRITES(Force) forces;
  AT_NEIGHBORS((eddies))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Eddy) own;
    real3 force;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.own = gather(eddies, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Eddy) other = gather(eddies, j);
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    real viscosity = max(pair_viscosity(pairs.own.viscosity, other.viscosity) - damping, 0.0f);
    pairs.force += viscous_weight(space, offset, viscosity) * (other.velocity - pairs.own.velocity);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    pairs.own.velocity += (seconds * gather(wall_terms, i).inverse_mass) * pairs.force;
    mixed[i] = pairs.own;
    forces[i].value += share * pairs.force;
  }
END_PASS

END_SHARED
