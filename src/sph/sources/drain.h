// Marks for removal the particles that lie in a sink, have just passed through one, or lie on a wall
// that one is flush with.
#pragma once

#include "sph/boundary/wall_contacts.h"
#include "sph/particles/step.h"
#include "sph/surface/surroundings.h"
#include "walls/wall_interior.h"

BEGIN_SHARED(sph)
USES(walls)

// In spacings. The layer of particles on a wall lies within the first, and a sink that ends within the second of a wall
// is flush with it.
CONSTANT float WALL_LAYER = 0.75f;
CONSTANT float FLUSH_GAP = 0.05f;

PASS(Drain)
  Space space;
  Step step;
  READS(uint4) sinks;  // As walls/walls.h lays out solids.
  // For each solid that is a container or a sheet, where in this array the list of its drains starts, and 0 for the
  // rest. A list is in order, and ends with a number that is above that of any sink.
  READS(uint) tanks;
  READS(uint4) solids;
  READS(Local) locals;
  WRITES(Velocity) velocities;
  WRITES(Cell) cells;
  WRITES(Attributes) attributes;
  REDUCES(1, 0)

  // Whether a container or a sheet that the sink is no drain in lies across the way. It need not be the nearest wall,
  // since a cup's bottom is as near as the floor under it.
  FUNCTION bool is_kept_from(uint sink, Position position, float3 way) {
    FacetCursor cursor = facets_near(solids, position, length(way));
    while (enter_next_solid(solids, space, cursor)) {
      uint entry = tanks[solid_of(cursor)];
      if (entry == 0u) continue;
      while (tanks[entry] < sink) entry++;
      if (tanks[entry] == sink) continue;
      float3 along = way;
      if (in_moving_solid(cursor)) along = in_solid_axes(solids, solid_of(cursor), 0.0f, way);
      if (next_crossed_facet(solids, cursor, cursor.place + along)) return true;
    }
    return false;
  }

  // Particles keep their distance from a wall, so a sink takes them if it reaches the wall's point that is nearest.
  // This is the gap to that point, or WALL_REACH.
  FUNCTION float gap_to_drain(Position position) {
    FacetCursor nearby = facets_near(sinks, position, WALL_REACH + FLUSH_GAP);
    if (!enter_next_solid(sinks, space, nearby)) return WALL_REACH;
    WallPoint wall = nearest_wall(solids, space, position, WALL_REACH);
    if (wall.gap >= WALL_REACH) return WALL_REACH;
    FacetCursor cursor = facets_near(sinks, position, WALL_REACH + FLUSH_GAP);
    while (enter_next_solid(sinks, space, cursor)) {
      float depth = wall.gap + FLUSH_GAP;
      if (is_kept_from(solid_of(cursor), position, -depth * wall.normal)) depth = wall.gap - FLUSH_GAP;
      if (next_crossed_facet(sinks, cursor, cursor.place - depth * wall.normal)) return wall.gap;
    }
    return WALL_REACH;
  }

  // The room that a sink makes is air, which the particles next in line have to know.
  FUNCTION bool faces_sink(Position position) {
    WallPoint sink = nearest_wall(sinks, space, position, WALL_LAYER + 1.0f);
    if (sink.gap >= WALL_LAYER + 1.0f) return false;
    return !wall_between(solids, space, position, (FLUSH_GAP - sink.gap) * sink.normal) &&
           !is_kept_from(sink.solid, position, -(sink.gap + FLUSH_GAP) * sink.normal);
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    Cell cell = cells[i];
    if (cell.id == REMOVED) return;
    Position position = position_of(cell, gather(locals, i));
    bool drained = wall_between(sinks, space, position, (-step.share * step.dt) * velocities[i].value);
    if (is_inside_any(sinks, space, position)) drained = true;
    float gap = gap_to_drain(position);
    if (!drained && gap >= WALL_LAYER) {
      attributes[i].labels = (attributes[i].labels & ~OVER_DRAIN) | (gap < WALL_REACH ? OVER_DRAIN : 0u);
      if (faces_sink(position)) velocities[i].viscosity_and_state &= ~TOUCHES;
      return;
    }
    cells[i].id = REMOVED;
    reduction.sum[REMOVED_SUM] = 1.0f;
  }
END_PASS

END_SHARED
