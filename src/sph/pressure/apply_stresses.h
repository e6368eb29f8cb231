// The predictions come with the last pressure's fitted gradient. This puts its stress in the place of a share of that.
#pragma once

#include "sph/pressure/gradient.h"
#include "sph/pressure/stress.h"
#include "sph/worlds/terms.h"

BEGIN_SHARED(sph)

// The stress acts in full where the pressure is under either of these: the strain that it would give the liquid in a
// step, and the spacings over which its gradient would bring it to zero.
CONSTANT float HARMLESS_STRAIN = 0.05f;
CONSTANT float HARMLESS_DEPTH = 8.0f;

PAIR_PASS(ApplyStresses)
  Space space;
  Step step;
  BoundaryState boundary;
  uint ids_each;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Velocity) starts;
  READS(WallTerms) wall_terms;
  READS(Surroundings) surroundings;
  READS(Stress) stresses;
  READS(OpenFace) open_faces;
  READS(uint) first_contacts;
  READS(BoundaryContact) listed;
  READS(BodyState) body_states;
  WRITES(Velocity) predictions;
  WRITES(Terms) terms;
  AT_NEIGHBORS((stresses))
  REDUCES(3, 0)  // The change of force, times dt squared.

  struct Pairs {
    WIDE(Local) local;
    real3 unbalance;
    real3 force;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real3 towards = local_offset(space, gather(locals, j), pairs.local);
    real3 gradient = pair_weight(space, towards) * towards;
    pairs.unbalance += gradient;
    pairs.force += -stress_on(gather(stresses, j), gradient);
  }

  // On uneven particles, even a uniform stress gives forces. Inside a pipe or a deep pool, the pressure is so far above
  // its differences that those forces would make it swing. Between openings, its level is arbitrary too. A thread that
  // surface tension holds together needs the whole stress under suction.
  FUNCTION float withheld_share(float pressure, float gradient, float viscosity) {
    if (boundary.opening_count != 0u) return 1.0f;
    if (step.tension == 0.0f) pressure = abs(pressure);
    return ramp(pressure * step.dt / (viscosity + 1e-20f), HARMLESS_STRAIN, 3.0f * HARMLESS_STRAIN) *
           ramp(pressure / (gradient + 1e-20f), HARMLESS_DEPTH, 2.0f * HARMLESS_DEPTH);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    WallTerms wall = gather(wall_terms, i);
    Surroundings around = gather(surroundings, i);
    Stress stress = gather(stresses, i);
    Velocity before = gather(starts, i);
    float3 force = pairs.force - stress_on(stress, pairs.unbalance) - stress.pressure * area_in(wall) +
                   outer_pressure_of(around, step.cavitation_pressure) * outer_area_of(pairs.unbalance, wall, around);
    float3 wall_rise =
        rise_to_walls(boundary, first_contacts, listed, body_states, i, wall, step.gravity) +
        rise_to_opening(open_face_of(boundary, open_faces, i), stress.pressure, wall.inverse_mass, step.gravity);
    float3 by_stress = before.value + step.dt * (step.gravity - wall_rise + wall.inverse_mass * force);
    float capillary = capillary_share(step, before, wall.inverse_mass, around);
    float gradient =
        length(before.value + step.dt * step.gravity - predictions[i].value) / (step.dt * wall.inverse_mass);
    float viscous = 1.0f - inertial_share_of(viscosity_in(before) * wall.inverse_mass, step.dt);
    float share = 1.0f - inertial_share(step, before, wall.inverse_mass, capillary) -
                  viscous * cover_of(around) * withheld_share(stress.pressure, gradient, viscosity_in(before));
    float3 change = share * (by_stress - predictions[i].value);
    predictions[i].value += change;
    reduce_vector(reduction, (step.dt / wall.inverse_mass) * change);
    if (ids_each != 0u) terms[gather(cells, i).id] = terms_of(reduction);
  }
END_PASS

END_SHARED
