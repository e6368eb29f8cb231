// The liquid that has passed a cross-section in a step. Counting the particles that cross is exact in the mean, but
// they come in bursts. So each is taken as a spacing long, and the host adds the change in what that puts ahead.
#pragma once

#include "sph/boundary/boundary_contact.h"
#include "sph/probes/outline.h"

BEGIN_SHARED(sph)
USES(walls)

// Liquid comes and goes within this distance of an emitter's or a sink's face, and still crosses a section there. A new
// particle has also come as far as it moved in the step that made it.
CONSTANT float UNSEEN_WAY = 1.0f;

PASS(CountCrossings)
  Space space;
  Outline section;  // Its last row is the unit normal.
  Outline last_section;
  float3 section_velocity;
  uint is_standing;   // Before any step there is no move, and the first sum is the discharge by the velocities.
  uint first_new_id;  // Of those that have not been seen before, as their cell records have it.
  uint new_ids;
  uint pair;  // Of the sums. It gets the crossings, and what the particles' lengths put ahead of the section.
  float dt;
  READS(uint4) solids;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Cell) last_cells;
  READS(Local) last_locals;
  READS(Velocity) velocities;
  REDUCES(8, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    Cell cell = gather(cells, i);
    Velocity velocity = gather(velocities, i);
    float3 unseen = (UNSEEN_WAY * inverse_length(velocity.value)) * velocity.value;
    Position position = position_of(cell, gather(locals, i));
    Position last = position_of(gather(last_cells, i), gather(last_locals, i));
    if (cell.id == REMOVED) position = moved(space, position, unseen);
    uint id = gather(last_cells, i).id;
    bool is_new = (id >= first_new_id ? id - first_new_id : id + (REMOVED - first_new_id)) < new_ids;
    if (is_new) last = moved(space, last, -(unseen + dt * velocity.value));

    float3 offset = lever_from(space, center_of(section), position);
    float3 last_offset = lever_from(space, center_of(last_section), last);
    float ahead = dot(section.z_row, offset);
    float last_ahead = dot(last_section.z_row, last_offset);
    bool crosses = (ahead > 0.0f) != (last_ahead > 0.0f);
    if (!crosses && abs(ahead) >= 1.0f) return;
    if (crosses) {
      float3 way = lever_from(space, last, position) - lever_from(space, center_of(last_section), center_of(section));
      // Half a period from the section, the side changes too.
      if (abs(dot(section.z_row, offset - last_offset - way)) > 1.0f) return;
      offset = lever_from(space, center_of(section), moved(space, position, (ahead / (last_ahead - ahead)) * way));
    }
    float3 depths = depths_in(section, offset);
    float share = share_inside(solids, space, position, velocity, float3(depths.x, depths.y, float(SUPPORT)));
    // It does not know yet whether it touches air.
    if (is_new) share = min(depths.x, depths.y) > 0.0f ? 1.0f : 0.0f;

    float side = ahead > 0.0f ? share : -share;
    float lagging = cell.id == REMOVED ? 0.0f : max(PARTICLE_REACH - abs(ahead), 0.0f);
    float crossed = crosses ? side : 0.0f;
    if (is_standing != 0u)
      crossed = share * (1.0f - abs(ahead)) * dot(section.z_row, velocity.value - section_velocity);
    for (uint other = 0u; other < 4u; other++) {
      reduction.sum[2u * other] = other == pair ? crossed : 0.0f;
      reduction.sum[2u * other + 1u] = other == pair ? -side * lagging : 0.0f;
    }
  }
END_PASS

END_SHARED
