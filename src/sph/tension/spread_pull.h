// Each particle shares out its force among itself and its neighbors, by their claims. That keeps momentum, holds the
// force in the outer layer, and cancels its noise, which is larger than the part that curvature gives.
#pragma once

#include "sph/tension/surface_tension.h"

BEGIN_SHARED(sph)

PAIR_PASS(SpreadPull)
  Space space;
  READS(Local) locals;
  READS(SurfaceElement) surfaces;
  READS(Pull) pulls;
  WRITES(Pull) spread_pulls;
  AT_NEIGHBORS((pulls))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    real3 offered;
  };

  INLINED real3 offer_of(WIDE(Pull) pull) { return pull.inverse_claims * pull.force; }

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.offered = offer_of(gather(pulls, i));
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    pairs.offered += nearness(local_offset(space, pairs.local, gather(locals, j))) * offer_of(gather(pulls, j));
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    Pull spread = {claim_of(gather(surfaces, i)) * pairs.offered, gather(pulls, i).inverse_claims};
    spread_pulls[i] = spread;
  }
END_PASS

END_SHARED
