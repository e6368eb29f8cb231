// Opens a step: gravity, viscosity and a share of the last pressure give the first trial velocities.
#ifndef OCTOSPH_SPH_FORCES_H
#define OCTOSPH_SPH_FORCES_H

#include "sph/pressure.h"
#include "sph/viscosity.h"

BEGIN_SHARED

// With much more, waves too long for a few rounds to resolve would grow from step to step.
CONSTANT float WARM_START = 0.5f;

// Particles that overlap part over several steps, and so too slowly to fly off.
CONSTANT float MAX_CORRECTION = 0.02f;

PAIR_PASS(Forces)
  Space space;
  Step timing;
  READS(uint4) places;
  READS(uint4) velocities;
  READS(uint4) details;
  READS(uint4) walls;
  WRITES(Equation) equations;
  WRITES(uint4) trials;
  WRITES(uint4) loads;
  TALLIES(0, 0)

  struct Pairs {
    record place;
    record velocity;
    real3 force;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.place = gather(places, i);
    pairs.velocity = gather(velocities, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    record place = gather(places, j);
    record velocity = gather(velocities, j);
    real3 offset = place_offset(space, pairs.place, place);
    real3 relative_velocity = vector_in(pairs.velocity) - vector_in(velocity);
    real pressure = asfloat(pairs.place.w);
    real other_pressure = asfloat(place.w);
    real viscosity = pair_viscosity(viscosity_in(pairs.velocity), viscosity_in(velocity));
    pairs.force += pair_pressure_force(offset, WARM_START * kernel_slope(offset), pressure, other_pressure);
    pairs.force += pair_viscous_force(offset, relative_velocity, viscosity);
    pairs.force += pair_damping_force(offset, relative_velocity, pressure + other_pressure, viscosity, timing.dt);
  }

  INLINED void finish(uint i, Pairs pairs, TALLY tally) {
    uint4 wall = gather(walls, i);
    float pressure = WARM_START * asfloat(pairs.place.w);
    float3 velocity = vector_in(pairs.velocity);
    float3 force =
        pairs.force + wall_pressure_force(vector_in(wall), pressure) +
        wall_viscous_force(vector_in(wall), clearance_in(gather(details, i)), velocity, viscosity_in(pairs.velocity));
    velocity += timing.dt * (timing.gravity + asfloat(wall.w) * force);
    if (timing.settling != 0u) velocity = float3(0.0f, 0.0f, 0.0f);
    trials[i] = vector_record(velocity, packed_place(pairs.place));
    loads[i] = with_value(pairs.place, 0.0f);

    Equation equation = equations[i];
    equation.source = clamp(equation.density - 1.0f, 0.0f, MAX_CORRECTION) + slack_of(equation.density);
    equation.pressure = pressure;
    equations[i] = equation;
  }
END_PASS

END_SHARED

#endif
