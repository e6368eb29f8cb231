// Damps the ripples that are too short for the spread force to restore, and adds all of it to the step's forces.
#pragma once

#include "sph/tension/surface_tension.h"
#include "sph/viscosity/viscosity.h"

BEGIN_SHARED(sph)

// The viscosity that the surface needs, over the root of a pair's tension times area.
CONSTANT float DAMPING_BY_TENSION = 0.15f;

// With this factor, nearness damps about as much as a viscosity of 1.
CONSTANT float DAMPING_BY_NEARNESS = 5.0f;

PAIR_PASS(CalmSurface)
  Space space;
  float highest_tension;
  READS(Local) locals;
  READS(Velocity) velocities;
  READS(SurfaceElement) surfaces;
  READS(Pull) pulls;
  WRITES(Force) forces;
  AT_NEIGHBORS((surfaces, velocities))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    WIDE(SurfaceElement) surface;
    real3 force;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.velocity = gather(velocities, i);
    pairs.surface = gather(surfaces, i);
    return pairs;
  }

  // Along the line between the two, and only what their own viscosity leaves missing.
  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Velocity) velocity = gather(velocities, j);
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    real3 along = inverse_length(offset) * offset;
    real tension = highest_tension * max(pairs.surface.tension + gather(surfaces, j).tension, 0.0f);
    real viscosity = pair_viscosity(viscosity_in(pairs.velocity), viscosity_in(velocity));
    real missing = max(DAMPING_BY_TENSION * tension * rsqrt(tension + 1e-30f) - viscosity, 0.0f);
    real parting = dot(pairs.velocity.value - velocity.value, along);
    pairs.force += (-DAMPING_BY_NEARNESS * missing * nearness(offset) * parting) * along;
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    forces[i].value += highest_tension * gather(pulls, i).force + pairs.force;
  }
END_PASS

END_SHARED
