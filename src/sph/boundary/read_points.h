// The pressure at each point of a solid's surface, from the particles that touch it there.
#pragma once

#include "sph/boundary/surface_point.h"
#include "sph/surface/surroundings.h"
#include "tree/walk.h"

BEGIN_SHARED(sph)
USES(tree)
USES(walls)

// From where the first layer of particles would lie.
CONSTANT float READING_RADIUS = 1.5f;

// Particles may not have filled a gap that is narrower than this.
CONSTANT float WIDEST_GAP = 2.0f;

// Solids in contact overlap by less than this.
CONSTANT float GAP_SETBACK = 0.1f;

// Solids that are nearer than this are flush.
CONSTANT float SEALED_GAP = 0.05f;

PASS(ReadPoints)
  Space space;
  float3 gravity;
  uint checks_sight;  // Where a floor with a solid on it cannot otherwise be told from a cup on a floor.
  READS(uint4) solids;
  READS(LoadPoint) points;
  READS(Node) nodes;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Local) pressures;
  READS(WallTerms) wall_terms;
  READS(Surroundings) surroundings;
  READS(BodyState) body_states;
  WRITES(PointReading) readings;
  AT_NEIGHBORS((pressures, wall_terms, surroundings))
  REDUCES(0, 0)
  SCHEDULE(WARP_EACH)

  FUNCTION WallPoint nearest_other(Position position, uint own) {
    WallPoint nearest = ZERO(WallPoint);
    nearest.gap = WIDEST_GAP;
    FacetCursor cursor = facets_near(solids, position, WIDEST_GAP);
    while (enter_next_solid(solids, space, cursor)) {
      if (solid_of(cursor) == own) continue;
      while (next_facet_of_solid(solids, cursor, cursor.place, cursor.place, nearest.gap)) {
        WallPoint wall = closest_on_facet(solids, cursor);
        if (wall.gap < nearest.gap) nearest = wall;
      }
    }
    return nearest;
  }

  // A solid that is built flush against a wall is part of it, and has no liquid behind it. One that stands on a floor
  // has uplift, and a free body may come away.
  FUNCTION bool is_sealed_to(WallPoint other, LoadPoint own, float3 normal) {
    bool moves_alone = (solid_traits(solids, other.solid) & ~solid_traits(solids, own.solid) & SOLID_MOVES) != 0u;
    bool is_flush = other.gap < GAP_SETBACK + SEALED_GAP && dot(other.normal, normal) < -0.999f;
    bool is_upright = abs(dot(normal, gravity)) < 0.5f * length(gravity);
    return is_flush && is_upright && !moves_alone && (own.traits & ON_FREE_BODY) == 0u;
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    LoadPoint own = points[i];
    float3 normal = in_world(solids, own.solid, inverse_length(own.area) * own.area);
    float3 lever = in_world(solids, own.solid, own.place);
    Position on_wall = moved(space, solid_anchor(solids, own.solid), lever);
    float3 felt_gravity = gravity - dot(body_acceleration(body_states, own.solid, lever), normal) * normal;
    Position position = moved(space, on_wall, 0.5f * normal);
    float3 setback = normal * float(GAP_SETBACK);
    WallPoint other = nearest_other(moved(space, on_wall, -setback), own.solid);
    bool is_near_other = other.gap < WIDEST_GAP;

    // A cup on a floor has its inside on that floor too, and is wet all the same.
    bool faces_outwards = (own.traits & FACES_OUTWARDS) != 0u;
    bool may_hide = is_near_other && (faces_outwards || dot(other.normal, normal) > -0.5f);
    PointReading reading = ZERO(PointReading);
    float weights = 0.0f;
    Walk walk = walk_around(space, position, READING_RADIUS);
    while (next_leaf(nodes, space, walk)) {
      Node node = nodes[walk.index];
      for (uint j = node.first; j < node.first + node.count; j++) {
        float3 offset =
            offset_to_visited(space, walk, bits_of_cell(gather(cells, j)), bits_of_local(gather(locals, j)));
        float nearness = 1.0f - dot(offset, offset) / (READING_RADIUS * READING_RADIUS);
        offset += 0.5f * normal;
        if (nearness <= 0.0f || dot(offset, normal) <= 0.0f) continue;
        if (may_hide && other.gap + dot(offset + setback, other.normal) < 0.0f) continue;
        if (checks_sight != 0u && is_near_other && !may_hide) {
          if (wall_between(solids, space, position, offset - 0.5f * normal)) continue;
        }
        WallTerms wall = gather(wall_terms, j);
        float weight = nearness * nearness * max(-dot(area_in(wall), normal), 0.0f);
        // A disordered layer stands further off than half a spacing, but the space that it leaves has no weight.
        if ((own.traits & READS_FIRST_LAYER) != 0u && weight > 0.0f) {
          weight = nearness * nearness * ramp(dot(offset, normal), 1.1f, 0.9f);
          offset += (0.5f - dot(offset, normal)) * normal;
        }
        float pressure = gather(pressures, j).pressure - dot(felt_gravity, offset) / wall.inverse_mass;
        weights += weight;
        reading.pressure += weight * pressure;
        reading.covered_pressure +=
            weight * share_at_points(body_states, own.solid, gather(surroundings, j)) * pressure;
        reading.mass += weight / wall.inverse_mass;
      }
    }
    if (weights > 1e-4f) {
      reading.pressure /= weights;
      reading.covered_pressure /= weights;
      reading.mass /= weights;
      reading.kind = WET;
    }
    if (is_near_other && faces_outwards && !is_sealed_to(other, own, normal))
      reading.kind |= dot(other.normal, normal) < -0.5f ? IN_GAP : AT_RIM;
    readings[i] = reading;
  }
END_PASS

END_SHARED
