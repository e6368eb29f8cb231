// Finds whether a compartment has come to touch other liquid.
#pragma once

#include "sph/particles/records.h"

BEGIN_SHARED(sph)

PAIR_PASS(FindJoins)
  READS(Attributes) attributes;
  AT_NEIGHBORS((attributes))
  REDUCES(0, 1)

  struct Pairs {
    WIDE(Attributes) own;
    real differences;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.own = gather(attributes, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    pairs.differences +=
        abs(signed_value((gather(attributes, j).labels & COMPARTMENT) - (pairs.own.labels & COMPARTMENT)));
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    reduction.maximum[0] = pairs.differences > 0.0f && compartment_in(gather(attributes, i)) != 0u ? 1 : 0;
  }
END_PASS

END_SHARED
