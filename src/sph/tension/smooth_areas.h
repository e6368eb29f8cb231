// Evens out the areas among neighbors, so that their noise cancels and their direction is the normal.
#pragma once

#include "sph/tension/surface_tension.h"

BEGIN_SHARED(sph)

PAIR_PASS(SmoothAreas)
  Space space;
  READS(Local) locals;
  READS(Area) areas;
  WRITES(Area) smooth_areas;
  AT_NEIGHBORS((areas))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Area) area;
    real3 change;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.area = gather(areas, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    real weight = kernel_weight(space, pair_distance(offset));
    pairs.change += weight * (gather(areas, j).inwards - pairs.area.inwards);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    pairs.area.inwards += pairs.change;
    smooth_areas[i] = pairs.area;
  }
END_PASS

END_SHARED
