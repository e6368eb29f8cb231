// The left side of the viscous equations: a velocity, less what its viscous force gives in a step.
#pragma once

#include "sph/viscosity/shear.h"

BEGIN_SHARED(sph)

PAIR_PASS(ShearForce)
  Space space;
  BoundaryState boundary;
  float dt;
  float belt_share;
  float sum_scale;
  READS(Local) locals;
  READS(Velocity) directions;
  READS(Spin) spins;
  READS(WallTerms) wall_terms;
  READS(uint4) solids;
  READS(uint) first_contacts;
  READS(BoundaryContact) listed;
  READS(BodyState) body_states;
  WRITES(LeftSide) left_sides;
  WRITES(Force) contact_forces;
  AT_NEIGHBORS((directions, spins))
  REDUCES(1, 0)  // Mass times the velocity times the left side.

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    WIDE(Spin) spin;
    real3 force;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.velocity = gather(directions, i);
    pairs.spin = gather(spins, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    pairs.force += pair_shear(space, offset, pairs.velocity, pairs.spin, gather(directions, j), gather(spins, j));
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    float3 velocity = pairs.velocity.value;
    for (uint index = first_contacts[i]; is_contact_of(boundary, listed, index, i); index++) {
      BoundaryContact entry = listed[index];
      float3 past = past_wall(solids, body_states, entry, velocity, belt_share, boundary.dt);
      float3 force = wall_shear(entry, pairs.spin.value, past);
      contact_forces[index].value = force;
      pairs.force += force;
    }
    float inverse_mass = gather(wall_terms, i).inverse_mass;
    LeftSide left_side = {velocity - (dt * inverse_mass) * pairs.force, inverse_mass};
    left_sides[i] = left_side;
    reduction.sum[0] = dot(sum_scale * velocity, left_side.value) / inverse_mass;
  }
END_PASS

END_SHARED
