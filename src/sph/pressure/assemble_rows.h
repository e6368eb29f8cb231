// Damps the velocities, and finds each particle's row of the pressure equations and its residual at the last pressure.
#pragma once

#include "sph/multigrid/elements.h"
#include "sph/multigrid/with_mass.h"
#include "sph/pressure/divergence.h"
#include "sph/pressure/gradient.h"
#include "sph/pressure/shift.h"
#include "sph/viscosity/viscosity.h"

BEGIN_SHARED(sph)

// A particle whose pairs and air give less than this, as in a crack, gets the rest as a leak. In a plane, one in the
// mouth of a wedge has only a neighbor or two.
FUNCTION float least_diagonal(Space space) { return by_dimensions(space, 1.0f, 0.3f); }

// The divergence is noisy in strained liquid, and more so beside a hole. A long pipe would answer that noise with a
// pressure far above its own. So such liquid is slightly compressible. Calm liquid is not, or a deep column would
// ring.
CONSTANT float COMPRESSIBILITY_BY_STRAIN = 0.03f;
CONSTANT float COMPRESSIBILITY_AT_HOLES = 0.15f;

// It holds a cavitating particle to the vapor's pressure. A firm hold would let a collapsing cavity crush the particles
// at its edge, and restoring their volume under the high pressure behind that edge would make energy.
CONSTANT float CAVITATION_LEAK = 0.003f;

PAIR_PASS(AssembleRows)
  Space space;
  Step step;
  BoundaryState boundary;
  uint is_incremental;
  READS(Local) pressures;
  READS(Velocity) starts;  // The velocities after all forces but gravity, pressure and the explicit viscosity.
  READS(Attributes) attributes;
  READS(WallTerms) wall_terms;
  READS(Surroundings) surroundings;
  READS(OpenFace) open_faces;
  READS(uint) first_contacts;
  READS(BoundaryContact) listed;
  READS(BodyState) body_states;
  READS(float) rates;  // Those of MeasureCompression, if the step is incremental.
  WRITES(Row) rows;
  WRITES(Velocity) predictions;
  AT_NEIGHBORS((pressures, starts))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Velocity) velocity;
    real3 unbalance;
    real3 rise;
    real3 damping;
    real3 diagonal;
    real3 off;
    real3 stretch;
    real3 shear;
    real conductance;
    real inflow;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(pressures, i);
    pairs.velocity = gather(starts, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Local) local = gather(pressures, j);
    WIDE(Velocity) velocity = gather(starts, j);
    real3 towards = local_offset(space, local, pairs.local);
    real3 slip = velocity.value - pairs.velocity.value;
    real weight = is_another_particle(towards) * pair_weight(space, towards);
    real conductivity = pair_conductivity(local, pairs.local);
    real3 gradient = weight * towards;
    pairs.unbalance += gradient;
    pairs.conductance += 2.0f * weight * conductivity;
    pairs.rise += (conductivity * (local.pressure - pairs.local.pressure)) * gradient;
    pairs.inflow += 2.0f * weight * conductivity * (local.pressure - pairs.local.pressure);
    add_moment(pairs.diagonal, pairs.off, gradient, towards);
    add_strain(pairs.stretch, pairs.shear, gradient, slip);

    real parting = dot(slip, towards) * inverse_length(towards);
    real air = max(touched_air(velocity), touched_air(pairs.velocity));
    real mass = mass_in(local) * mass_in(pairs.local) * conductivity;
    real viscosity = explicit_viscosity_of(mass * pair_damping(boundary.damping, air, parting, step.dt),
                                           pair_viscosity(viscosity_in(pairs.velocity), viscosity_in(velocity)),
                                           boundary.explicit_viscosity);
    real slowing = (mass * (1.0f / step.dt)) * slowing_by_parting(towards);
    real along =
        weight * central_viscous_pull(space, towards, parting, viscosity) - slowing * parting * inverse_length(towards);
    pairs.damping += along * towards + slowing * slip;
  }

  FUNCTION float rate_of(uint i, Pairs pairs, Symmetric moment, WallTerms wall, Surroundings around, float capillary) {
    if (step.phase != RUNNING) return step.phase == RELAXING ? around.expansion : 0.0f;

    float by_walls = rate_by_moving_walls(boundary, first_contacts, listed, body_states, i, step.dt) +
                     rate_by_opening(open_face_of(boundary, open_faces, i), pairs.velocity.value);
    return compression_rate(pairs.velocity, wall, around, capillary, pairs.unbalance, moment,
                            symmetric_of(pairs.stretch, pairs.shear), by_walls,
                            lightness_of_walls(boundary, first_contacts, listed, body_states, i));
  }

  // It is a leak towards the last pressure, for a mass of 1.
  FUNCTION float compressibility_of(Surroundings around) {
    if (step.phase != RUNNING) return 0.0f;
    return COMPRESSIBILITY_BY_STRAIN * strain_of(around) * agitation_of(around) +
           COMPRESSIBILITY_AT_HOLES * hollowness_of(around);
  }

  // A longer step softens the liquid with the cube of its length, and the same compression then bears less. Keeping the
  // whole pressure would add to the energy that it stores.
  FUNCTION float share_lost_by_softening() {
    float last_share = min(boundary.dt / step.dt, 1.0f);
    return 1.0f - last_share * last_share * last_share;
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    WallTerms wall = gather(wall_terms, i);
    Surroundings around = gather(surroundings, i);
    float pressure = pairs.local.pressure;
    float3 outer_area = outer_area_of(pairs.unbalance, wall, around);
    float outer_pressure = outer_pressure_of(around, step.cavitation_pressure);

    float capillary = capillary_share(step, pairs.velocity, wall.inverse_mass, around);

    // Where the pairs do not close, the Laplacian of a linear pressure is not zero. The last pressure's gradient takes
    // that off, so that water at rest and water in free fall are both exact solutions.
    OpenFace face = open_face_of(boundary, open_faces, i);
    Symmetric moment = with_walls(pairs.diagonal, pairs.off, wall);
    float3 rise = pairs.rise + ((pressure - outer_pressure) * wall.inverse_mass) * outer_area +
                  rise_to_walls(boundary, first_contacts, listed, body_states, i, wall, step.gravity) +
                  rise_to_opening(face, pressure, wall.inverse_mass, step.gravity);
    float3 gradient = step.phase == HYDROSTATIC ? step.gravity : fitted_gradient(moment, rise, outer_area, around);

    float inflow = pairs.inflow - dot(2.0f * pairs.unbalance + area_in(wall) - outer_area, gradient) +
                   dot(area_in(wall) - held_area_of(face), step.gravity);
    float open_leak = length(held_area_of(face)) / LAYER_DEPTH;
    inflow += open_leak * wall.inverse_mass * (face.value - pressure);

    float conductance = pairs.conductance / wall.inverse_mass;
    float leak = max(leak_of(outer_area, around), least_diagonal(space) - conductance);
    if (pressure <= step.cavitation_pressure) leak = max(leak, float(CAVITATION_LEAK));

    // The leak of a particle that no air reaches must not let its suction go.
    // In a plane it must not drain its neighbors' pressure either.
    if (around.exposure == 0.0f && outer_pressure == 0.0f)
      outer_pressure = space.planar * conductance > 0.05f ? pressure : min(pressure, 0.0f);
    float residual = inflow - leak * wall.inverse_mass * (pressure - outer_pressure) +
                     rate_of(i, pairs, moment, wall, around, capillary) / step.dt;
    if (is_incremental != 0u) {
      float inertial = inertial_share(step, pairs.velocity, wall.inverse_mass, capillary);
      residual = inertial * residual + (1.0f - inertial) * rates[i] / step.dt;
    }
    float compressibility = compressibility_of(around);
    residual -= compressibility * wall.inverse_mass * pressure * share_lost_by_softening();
    rows[i] = row_of_pressure(residual, conductance, leak + compressibility + open_leak);

    float3 force = pairs.damping + from_walls_in(gather(attributes, i));
    Velocity prediction = pairs.velocity;
    prediction.value += (step.dt * wall.inverse_mass) * force;
    if (step.phase != RUNNING) prediction.value = float3(0.0f, 0.0f, 0.0f);
    predictions[i] = prediction;
  }
END_PASS

END_SHARED
