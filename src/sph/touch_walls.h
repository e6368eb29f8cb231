// Finds each particle's walls and their friction, and strikes from its list the neighbors that lie behind one.
// A particle whose clearance shows that no wall is near looks at none, so a dry wall costs nothing.
#ifndef OCTOSPH_SPH_TOUCH_WALLS_H
#define OCTOSPH_SPH_TOUCH_WALLS_H

#include "core/list_layout.h"
#include "sph/stress_correction.h"
#include "sph/touch.h"
#include "sph/wall_friction.h"

BEGIN_SHARED

// A search looks this much further than it must, to earn the particle some steps without one.
CONSTANT float SPARE_CLEARANCE = 4.0f;

PASS(TouchWalls)
  Space space;
  Step timing;
  READS(uint4) solids;
  READS(Liquid) liquids;
  READS(uint4) cells;
  READS(uint4) places;
  READS(uint4) velocities;
  READS(uint) first_rows;
  READS(uint) counts;
  WRITES(uint4) batches;
  WRITES(uint4) details;
  WRITES(uint4) walls;
  WRITES(Equation) equations;
  WRITES(uint4) lacks;
  // These two only while touches are listed.
  WRITES(uint) touch_counts;
  WRITES(uint4) bumps;  // w: the count again.
  TALLIES(1, 1)

  // The margin allows for a wall that curves towards the particle.
  FUNCTION bool may_hide(Contact contact, float3 offset) {
    return contact.novelty > 0.0f && height_above(contact, offset) < 0.9f * STANDOFF;
  }

  FUNCTION uint is_suspect(uint j, uint4 place, Contacts contacts) {
    float3 offset = place_offset(space, gather(places, j), place);
    return (may_hide(contacts.first, offset) ? 1u : 0u) | (may_hide(contacts.second, offset) ? 1u : 0u) |
           (may_hide(contacts.third, offset) ? 1u : 0u);
  }

  FUNCTION void strike_hidden_neighbors(uint i, uint4 place, Position position, Contacts contacts) {
    bool narrow = is_narrow(first_rows, i);
    uint first = first_batch(first_rows, i);
    uint batches_in_list = batch_count(list_length(first_rows, counts, i));
    for (uint batch = 0u; batch < batches_in_list; batch++) {
      uint row = first + (narrow ? batch / 2u : batch) * CHUNK;
      uint4 four = batches[row];
      if (narrow) four = widened_batch(counts, i, four, batch);
      uint suspects = is_suspect(four.x, place, contacts) | is_suspect(four.y, place, contacts) << 1 |
                      is_suspect(four.z, place, contacts) << 2 | is_suspect(four.w, place, contacts) << 3;
      // Rotating the four keeps this to one copy of the wall query.
      ROLLED for (uint entry = narrow ? batch % 2u * 4u : 0u; suspects != 0u; entry++) {
        if (suspects % 2u != 0u) {
          if (wall_between(solids, space, position, place_offset(space, gather(places, four.x), place)))
            batches[row] = struck(batches[row], narrow, entry, i);
        }
        four = uint4(four.y, four.z, four.w, four.x);
        suspects /= 2u;
      }
    }
  }

  FUNCTION void add_push(INOUT(float3) diagonal, INOUT(float3) off, Contact contact, float3 gradient) {
    float3 lever = (-contact.wall.gap / max(contact.wall.spread, 0.1f)) * contact.wall.normal;
    diagonal += diagonal_of(gradient, lever);
    off += off_diagonal_of(gradient, lever);
  }

  // The stress that a pressure of 1 gives through the walls.
  FUNCTION uint4 wall_stress(Contacts contacts, ContactGradients gradients) {
    float3 diagonal = float3(0.0f, 0.0f, 0.0f);
    float3 off = diagonal;
    add_push(diagonal, off, contacts.first, gradients.first);
    add_push(diagonal, off, contacts.second, gradients.second);
    add_push(diagonal, off, contacts.third, gradients.third);
    return matrix_record(diagonal, off);
  }

  FUNCTION uint touch_count(Contacts contacts) {
    return (is_listed(solids, timing, contacts.first) ? 1u : 0u) +
           (is_listed(solids, timing, contacts.second) ? 1u : 0u) +
           (is_listed(solids, timing, contacts.third) ? 1u : 0u);
  }

  FUNCTION void run(uint i, TALLY tally) {
    uint4 detail = details[i];
    uint4 velocity = gather(velocities, i);
    float inverse_mass = liquids[detail.x].inverse_mass;
    float speed = length(vector_in(velocity));
    float reach = SUPPORT + LOOK_AHEAD_STEPS * (speed + timing.wall_speed) * timing.dt;
    float3 bump = friction_in(detail);
    uint touch_total = 0u;
    Equation equation = ZERO(Equation);
    float3 gradient = float3(0.0f, 0.0f, 0.0f);
    if (clearance_in(detail) < reach) {
      uint4 place = gather(places, i);
      Position position = position_in(gather(cells, i), place);
      WallPoint nearest = nearest_from(solids, space, contacts_near(solids, position, reach + SPARE_CLEARANCE));
      detail = with_clearance(detail, nearest.gap);
      if (nearest.gap < reach) {
        if (timing.solids_move != 0u)
          speed = fastest_against(solids, space, facets_near(solids, position, reach), vector_in(velocity));
        tally.peak[CLOSING_SPEED_PEAK] = asint(speed);
      }
      if (nearest.gap < SUPPORT) {
        Contacts contacts = contacts_from(solids, space, position, nearest);
        equation.density = wall_density(contacts);
        ContactGradients gradients = gradients_of(contacts);
        gradient = sum_of(gradients);
        lacks[i] = wall_stress(contacts, gradients);
        Slider slider = slider_in(gather(cells, i), place, velocity, inverse_mass);
        detail = with_friction(detail, wall_friction(solids, space, timing, slider, contacts, gradients));
        if (lists_touches(timing)) touch_total = touch_count(contacts);
        tally.peak[CLOSING_SPEED_PEAK] = asint(max(speed, length(wall_surface(solids, nearest.solid).velocity)));
        strike_hidden_neighbors(i, place, position, contacts);
      }
      details[i] = detail;
    }
    equations[i] = equation;
    walls[i] = vector_record(gradient, asuint(inverse_mass));
    if (lists_touches(timing)) {
      touch_counts[i] = touch_total;
      bumps[i] = vector_record(bump, touch_total);
      tally.sum[TOUCH_SUM] = float(touch_total);
    }
  }
END_PASS

END_SHARED

#endif
