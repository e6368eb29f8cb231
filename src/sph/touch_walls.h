// Finds each particle's walls, and strikes from its list the neighbors that lie behind one.
// A particle whose clearance shows that no wall is near looks at none, so a dry wall costs nothing.
#ifndef OCTOSPH_SPH_TOUCH_WALLS_H
#define OCTOSPH_SPH_TOUCH_WALLS_H

#include "core/list_layout.h"
#include "sph/state.h"
#include "sph/wall_contacts.h"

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
  TALLIES(0, 1)

  // The margin allows for a wall that curves towards the particle.
  FUNCTION bool may_hide(Contact contact, float3 offset) {
    return contact.novelty > 0.0f && height_above(contact, offset) < 0.9f * STANDOFF;
  }

  FUNCTION uint unless_hidden(uint j, uint i, Position position, Contacts contacts) {
    float3 offset = place_offset(space, gather(places, j), gather(places, i));
    if (!may_hide(contacts.first, offset) && !may_hide(contacts.second, offset) && !may_hide(contacts.third, offset)) {
      return j;
    }
    return wall_between(solids, space, position, offset) ? i : j;
  }

  FUNCTION void strike_hidden_neighbors(uint i, Position position, Contacts contacts) {
    uint first = first_batch(first_rows, i);
    for (uint batch = 0u; batch < batch_count(counts[i]); batch++) {
      uint4 four = batches[first + batch * CHUNK];
      // Rotating the four keeps this to one copy of the wall query.
      ROLLED for (uint turn = 0u; turn < 4u; turn++) {
        four = uint4(four.y, four.z, four.w, unless_hidden(four.x, i, position, contacts));
      }
      batches[first + batch * CHUNK] = four;
    }
  }

  FUNCTION void run(uint i, TALLY tally) {
    uint4 detail = details[i];
    float speed = length(vector_in(gather(velocities, i)));
    float reach = SUPPORT + LOOK_AHEAD_STEPS * speed * timing.dt;
    Equation equation = ZERO(Equation);
    float3 gradient = float3(0.0f, 0.0f, 0.0f);
    if (clearance_in(detail) < reach) {
      Position position = position_in(gather(cells, i), gather(places, i));
      WallPoint nearest = nearest_wall(solids, space, position, reach + SPARE_CLEARANCE);
      details[i] = with_clearance(detail, nearest.gap);
      if (nearest.gap < reach) tally.peak[CLOSING_SPEED_PEAK] = asint(speed);
      if (nearest.gap < SUPPORT) {
        Contacts contacts = contacts_from(solids, space, position, nearest);
        equation.density = wall_density(contacts);
        gradient = wall_gradient_of(contacts);
        strike_hidden_neighbors(i, position, contacts);
      }
    }
    equations[i] = equation;
    walls[i] = vector_record(gradient, asuint(liquids[detail.x].inverse_mass));
  }
END_PASS

END_SHARED

#endif
