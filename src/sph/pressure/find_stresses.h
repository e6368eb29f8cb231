#pragma once

#include "sph/pressure/stress.h"

BEGIN_SHARED(sph)

PAIR_PASS(FindStresses)
  Space space;
  Step step;
  READS(Local) locals;
  READS(Velocity) velocities;
  READS(WallTerms) wall_terms;
  READS(Surroundings) surroundings;
  WRITES(Stress) stresses;
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    real3 diagonal;
    real3 off;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real3 towards = local_offset(space, gather(locals, j), pairs.local);
    add_moment(pairs.diagonal, pairs.off, pair_weight(space, towards) * towards, towards);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    Surroundings around = gather(surroundings, i);
    float capillary = capillary_share(step, gather(velocities, i), gather(wall_terms, i).inverse_mass, around);
    Symmetric correction =
        divergence_correction(with_walls(pairs.diagonal, pairs.off, gather(wall_terms, i)), around, capillary);
    float scale = 1.0f / CORRECTION_RANGE;
    Stress stress = {packed_matrix(scale * correction.diagonal, scale * correction.off), pairs.local.pressure};
    stresses[i] = stress;
  }
END_PASS

END_SHARED
