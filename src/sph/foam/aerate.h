// Foam: the share of a particle that is white with bubbles. It is for pictures, and never acts on the flow.
#pragma once

#include "sph/kernel/kernel.h"
#include "sph/particles/records.h"

BEGIN_SHARED(sph)

// Below this Reynolds number of a pair, viscosity keeps the surface whole.
CONSTANT float CHURNING_REYNOLDS = 100.0f;

// The foam gained while neighbors slip by one spacing, beyond the calm speed.
CONSTANT float FOAM_PER_SLIP = 0.35f;

PAIR_PASS(Aerate)
  Space space;
  float seconds;     // Since the last time.
  float kept;        // The share of the foam that outlasts them.
  float calm_speed;  // Neighbors that pass more slowly trap no air.
  READS(Local) locals;
  READS(Velocity) velocities;
  READS(WallTerms) wall_terms;
  READS(Surroundings) surroundings;
  WRITES(Attributes) attributes;
  AT_NEIGHBORS((velocities))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    real3 gradient;
    real squared_slip;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.velocity = gather(velocities, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    real3 slip = pairs.velocity.value - gather(velocities, j).value;
    pairs.gradient += kernel_slope(space, offset) * offset;
    pairs.squared_slip += kernel_weight(space, pair_distance(offset)) * dot(slip, slip);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    WallTerms wall = gather(wall_terms, i);
    float density = surroundings[i].density;
    // A flat surface has a gradient of a half. A sheet has none, but lacks density.
    float exposure = saturate(max(4.0f * length(pairs.gradient + area_in(wall)) - 0.6f, 4.0f * (0.85f - density)));
    float slip = sqrt(pairs.squared_slip / max(density - self_weight(space), 0.1f));
    float calm = max(calm_speed, CHURNING_REYNOLDS * viscosity_in(pairs.velocity) * wall.inverse_mass);
    Attributes own = attributes[i];
    float gained = FOAM_PER_SLIP * exposure * max(slip - calm, 0.0f) * seconds;
    attributes[i] = with_foam(own, (kept * foam_in(own) + gained) / (1.0f + gained));
  }
END_PASS

END_SHARED
