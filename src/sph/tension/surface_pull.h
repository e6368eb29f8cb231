// The force of the surface's stress, which is equal and opposite between two particles.
#pragma once

#include "sph/tension/surface_tension.h"

BEGIN_SHARED(sph)

PAIR_PASS(SurfacePull)
  Space space;
  READS(Local) locals;
  READS(SurfaceElement) surfaces;
  READS(Inverse) inverses;
  WRITES(Pull) pulls;
  AT_NEIGHBORS((surfaces, inverses))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    real3 gradient;
    real3 force;
    real claims;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(SurfaceElement) surface = gather(surfaces, j);
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    real3 gradient = kernel_slope(space, offset) * offset;
    pairs.gradient += gradient;
    pairs.force += surface_stress(surface, gather(inverses, j), gradient);
    pairs.claims += nearness(offset) * claim_of(surface);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    SurfaceElement surface = gather(surfaces, i);
    float3 own = surface_stress(surface, gather(inverses, i), pairs.gradient);
    Pull pull = {pairs.force + own, 1.0f / (pairs.claims + claim_of(surface))};
    pulls[i] = pull;
  }
END_PASS

END_SHARED
