// Lets gravity and pressure act on the predicted velocities, and finds the shifts.
#pragma once

#include "sph/multigrid/with_mass.h"
#include "sph/pressure/divergence.h"
#include "sph/pressure/gradient.h"
#include "sph/pressure/shift.h"
#include "sph/worlds/terms.h"

BEGIN_SHARED(sph)

// After the three parts of the defect: the force of the pressure on the particles that no wall gives.
CONSTANT int PUSH_SUM = 3;

// The sizes of the pressure's forces on walls, along each axis.
CONSTANT int WALL_SIZES_SUM = 4;

// The particles that touch vapor.
CONSTANT int VAPOR_SUM = 7;

PAIR_PASS(Accelerate)
  Space space;
  Step step;
  BoundaryState boundary;
  float seconds;
  uint ids_each;
  READS(Local) pressures;
  READS(Cell) cells;
  READS(Attributes) attributes;
  READS(WallTerms) wall_terms;
  READS(Surroundings) surroundings;
  READS(OpenFace) open_faces;
  READS(uint) first_contacts;
  READS(BoundaryContact) listed;
  READS(BodyState) body_states;
  WRITES(Velocity) predictions;
  WRITES(Shift) shifts;
  WRITES(Terms) terms;
  AT_NEIGHBORS((pressures))
  REDUCES(8, 2)  // The forces are times dt squared. The maxima are the acceleration, likewise, and the plain speed.

  struct Pairs {
    WIDE(Local) local;
    real3 rise;
    real3 unbalance;
    real3 flat_center;
    real3 overlap;
    real3 diagonal;
    real3 off;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(pressures, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Local) other = gather(pressures, j);
    real3 towards = local_offset(space, other, pairs.local);
    real3 gradient = pair_weight(space, towards) * towards;
    pairs.rise += (pair_conductivity(other, pairs.local) * (other.pressure - pairs.local.pressure)) * gradient;
    pairs.unbalance += gradient;
    pairs.flat_center += flat_weight(space, towards) * towards;
    pairs.overlap += parting_share(towards) * towards;
    add_moment(pairs.diagonal, pairs.off, gradient, towards);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    WallTerms wall = gather(wall_terms, i);
    Surroundings around = gather(surroundings, i);
    float pressure = pairs.local.pressure;

    float3 wall_rise =
        rise_to_walls(boundary, first_contacts, listed, body_states, i, wall, step.gravity) +
        rise_to_opening(open_face_of(boundary, open_faces, i), pressure, wall.inverse_mass, step.gravity);
    float3 outer_area = outer_area_of(pairs.unbalance, wall, around);
    float over_outer = pressure - outer_pressure_of(around, step.cavitation_pressure);
    float3 rise = pairs.rise + wall_rise + (over_outer * wall.inverse_mass) * outer_area;
    float3 gradient = fitted_gradient(with_walls(pairs.diagonal, pairs.off, wall), rise, outer_area, around);
    Velocity prediction = predictions[i];
    prediction.value += seconds * (step.gravity - gradient);
    predictions[i] = prediction;

    Crowding crowding = {pairs.unbalance, pairs.flat_center, pairs.overlap};
    float viscous_step = viscosity_in(prediction) * wall.inverse_mass * step.dt;
    float capillary = capillary_share(step, prediction, wall.inverse_mass, around);
    float suction = saturate(-pressure / (CLUMPING_SUCTION * step.tension + 1e-20f));
    uint id = gather(cells, i).id;
    uint id_in_world = id;
    if (ids_each != 0u) id_in_world = id % ids_each;
    Shift shift = shift_by(shift_of(space, crowding, area_in(wall), gather(attributes, i).clearance, around,
                                    viscous_step, capillary, suction, id_in_world),
                           length(gradient));
    shifts[i] = shift;

    float squared_dt = step.dt * step.dt;
    reduce_vector(reduction, squared_dt * (pressure * area_in(wall) + (wall_rise - gradient) / wall.inverse_mass));
    reduction.sum[PUSH_SUM] = squared_dt * push_in(shift) / wall.inverse_mass;
    float3 on_walls = abs((squared_dt * pressure) * area_in(wall));
    reduction.sum[WALL_SIZES_SUM] = on_walls.x;
    reduction.sum[WALL_SIZES_SUM + 1] = on_walls.y;
    reduction.sum[WALL_SIZES_SUM + 2] = on_walls.z;
    reduction.maximum[0] = asint(squared_dt * length(gradient)) & 0x7fffffff;
    reduction.maximum[1] = asint(length(prediction.value));
    reduction.sum[VAPOR_SUM] = (around.details & TOUCHES) == VAPOR ? 1.0f : 0.0f;
    if (ids_each != 0u) terms[id] = terms_of(reduction);
  }
END_PASS

END_SHARED
