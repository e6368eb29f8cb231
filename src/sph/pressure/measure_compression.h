// The rate of compression that the last pressure leaves, for an incremental step.
#pragma once

#include "sph/pressure/divergence.h"

BEGIN_SHARED(sph)

PAIR_PASS(MeasureCompression)
  Space space;
  Step step;
  BoundaryState boundary;
  READS(Local) locals;
  READS(Velocity) predictions;
  READS(WallTerms) wall_terms;
  READS(Surroundings) surroundings;
  READS(OpenFace) open_faces;
  READS(uint) first_contacts;
  READS(BoundaryContact) listed;
  READS(BodyState) body_states;
  WRITES(float) rates;
  WRITES(float) additions;  // To the pressures, by the rotational form of Timmermans et al.
  AT_NEIGHBORS((predictions))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    real3 unbalance;
    real3 diagonal;
    real3 off;
    real3 stretch;
    real3 shear;
    real weights;
    real fluidity;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.velocity = gather(predictions, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real3 towards = local_offset(space, gather(locals, j), pairs.local);
    WIDE(Velocity) velocity = gather(predictions, j);
    real weight = is_another_particle(towards) * pair_weight(space, towards);
    real3 gradient = weight * towards;
    pairs.weights += weight;
    pairs.fluidity += weight * rcp(viscosity_in(velocity) + 1e-20f);
    pairs.unbalance += gradient;
    add_moment(pairs.diagonal, pairs.off, gradient, towards);
    add_strain(pairs.stretch, pairs.shear, gradient, velocity.value - pairs.velocity.value);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    WallTerms wall = gather(wall_terms, i);
    Symmetric moment = with_walls(pairs.diagonal, pairs.off, wall);
    float by_walls = rate_by_moving_walls(boundary, first_contacts, listed, body_states, i, step.dt) +
                     rate_by_opening(open_face_of(boundary, open_faces, i), pairs.velocity.value);
    Surroundings around = gather(surroundings, i);
    float capillary = capillary_share(step, pairs.velocity, wall.inverse_mass, around);
    float rate = compression_rate(pairs.velocity, wall, around, capillary, pairs.unbalance, moment,
                                  symmetric_of(pairs.stretch, pairs.shear), by_walls,
                                  lightness_of_walls(boundary, first_contacts, listed, body_states, i));
    rates[i] = rate;
    // The pressure will act on the neighbors, and a thin one has no viscosity with which to resist it.
    float viscosity = min(viscosity_in(pairs.velocity), pairs.weights / (pairs.fluidity + 1e-30f));
    additions[i] = continuum_share_of(around) * viscosity * rate;
  }
END_PASS

END_SHARED
