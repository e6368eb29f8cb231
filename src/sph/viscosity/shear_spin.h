// The spin that best fits the velocities around each particle, its walls' included.
#pragma once

#include "sph/kernel/linear_fit.h"
#include "sph/kernel/symmetric_matrix.h"

#include "sph/viscosity/shear.h"

BEGIN_SHARED(sph)

// Neighbors in one line leave the spin about it open. This share of the inertia closes it.
CONSTANT float LEAST_INERTIA = 1e-4f;

PAIR_PASS(ShearSpin)
  Space space;

  BoundaryState boundary;
  float belt_share;
  READS(Local) locals;
  READS(Velocity) directions;
  READS(uint4) solids;
  READS(uint) first_contacts;
  READS(BoundaryContact) listed;
  READS(BodyState) body_states;
  WRITES(Spin) spins;
  AT_NEIGHBORS((directions))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    real3 moment;
    real3 squares;
    real3 products;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.velocity = gather(directions, i);
    return pairs;
  }

  INLINED void add_lever(INOUT(Pairs) pairs, real weight, real3 offset, real3 relative_velocity) {
    pairs.moment += cross(weight * offset, relative_velocity);
    pairs.squares += diagonal_of(weight * offset, offset);
    pairs.products += off_diagonal_of(weight * offset, offset);
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Velocity) velocity = gather(directions, j);
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    real3 relative_velocity = pairs.velocity.value - velocity.value;
    add_lever(pairs, 0.5f * shear_weight(space, offset, pairs.velocity, velocity), offset, relative_velocity);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    for (uint index = first_contacts[i]; is_contact_of(boundary, listed, index, i); index++) {
      BoundaryContact entry = listed[index];
      float3 relative_velocity = past_wall(solids, body_states, entry, pairs.velocity.value, belt_share, boundary.dt);
      add_lever(pairs, SHEAR_WEIGHT * entry.drag, offset_of(entry), relative_velocity);
    }
    float unit = 1.0f / (pairs.squares.x + pairs.squares.y + pairs.squares.z + 1e-30f);
    float3 diagonal = (1.0f + LEAST_INERTIA) - unit * pairs.squares;
    float3 off = -unit * pairs.products;
    float3 x = float3(diagonal.x, off.x, off.z);
    float3 y = float3(off.x, diagonal.y, off.y);
    float3 z = float3(off.z, off.y, diagonal.z);
    float3 spin = solution_of(x, y, z, unit * pairs.moment);
    // Without this the added inertia would brake a rigid turn.
    float added = LEAST_INERTIA;
    spin += solution_of(x, y, z, added * spin);
    Spin found = {spin, 0.0f};
    spins[i] = found;
  }
END_PASS

END_SHARED
