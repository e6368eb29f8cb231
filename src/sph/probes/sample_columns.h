// The depth of the liquid over each cell of a map, and its mean velocity. Each particle is spread in plan and shared
// among the cells, so the depths add up to the volume.
#pragma once

#include "sph/boundary/wall_contacts.h"
#include "tree/walk.h"

BEGIN_SHARED(sph)
USES(tree)

// It is spread as a quadratic B-spline, which reaches this far and is even over a lattice.
CONSTANT float FOOTPRINT = 1.5f;

CONSTANT float COLUMN_REACH = 1e12f;

PASS(SampleColumns)
  Space space;
  float3 whole_axes;  // 1 along those that the map does not divide, and 0 along the rest.
  float width;        // Of a cell.
  uint3 counts;       // Of the cells.
  float area;
  float3 edged_axes;  // 1 along those on which the map ends where the scene does.
  uint channels;      // Depth, velocity and speed.
  uint own_count;     // The particles after these are other ranks'.
  READS(Position) positions;
  READS(Node) nodes;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Velocity) velocities;
  READS(WallTerms) wall_terms;
  WRITES(float) values;
  REDUCES(0, 0)

  FUNCTION float footprint_below(float at) {
    float outer = max(FOOTPRINT - abs(at), 0.0f);
    float inner = max(outer - 1.0f, 0.0f);
    float tail = (outer * outer * outer - 3.0f * inner * inner * inner) / 6.0f;
    return at > 0.0f ? 1.0f - tail : tail;
  }

  // What would lie beyond a wall is mirrored in it. So the depth holds up to a dike, and is 0 behind it. A wall that
  // has let go of the particle is not known, so the edge of the scene is a mirror too. `to_low` and `to_high` lead to
  // the edges.
  FUNCTION float share_along(float3 axis, float3 offset, float3 to_low, float3 to_high, WallTerms wall) {
    if (dot(axis, whole_axes) > 0.0f) return 1.0f;
    float back = dot(axis, offset - to_low);
    float ahead = dot(axis, to_high - offset);
    bool has_edges = dot(axis, edged_axes) > 0.0f;
    if (has_edges && min(back, ahead) < 0.0f) return 0.0f;
    float facing = dot(axis, area_in(wall));
    float3 moment = times(moment_in(wall), axis);
    float to_wall = (dot(moment, moment) + 1e-9f * FOOTPRINT) / (dot(moment, axis) * abs(facing) + 1e-9f);
    to_wall = clamp(to_wall, STANDOFF, FOOTPRINT);
    if (has_edges && min(back, ahead) < to_wall) {
      to_wall = min(back, ahead);
      facing = back - ahead;
    }
    float to_middle = facing < 0.0f ? dot(axis, offset) : -dot(axis, offset);
    float low = min(to_middle - 0.5f * width, to_wall);
    float high = min(to_middle + 0.5f * width, to_wall);
    return (footprint_below(high) - footprint_below(low)) +
           (footprint_below(2.0f * to_wall - low) - footprint_below(2.0f * to_wall - high));
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    Position middle = positions[i];
    float3 in_cell = middle.fraction * space.cell_size;
    float3 reach = float(COLUMN_REACH) * whole_axes + (0.5f * width + FOOTPRINT);
    uint row = i / counts.x;
    uint layer = row / counts.y;
    float3 index = float3(float(i % counts.x), float(row % counts.y), float(layer));
    float3 to_low = -width * (index + 0.5f);
    float3 to_high = to_low + width * float3(float(counts.x), float(counts.y), float(counts.z));
    float volume = 0.0f;
    float3 flow = float3(0.0f, 0.0f, 0.0f);
    Walk walk = walk_around_box(middle.cell, in_cell - reach, in_cell + reach, 1e-3f);
    while (next_leaf(nodes, space, walk)) {
      // A column that runs along a period holds each particle once.
      if (dot(abs(to_float3(walk.anchor - walk.cell)), whole_axes) > 0.0f) continue;
      Node node = nodes[walk.index];
      for (uint j = node.first; j < min(node.first + node.count, own_count); j++) {
        float3 offset =
            offset_from_cell(space, walk.anchor, bits_of_cell(gather(cells, j)), bits_of_local(gather(locals, j))) -
            in_cell;
        float3 beyond = abs(offset) - reach;
        if (max(beyond.x, max(beyond.y, beyond.z)) >= 0.0f) continue;
        WallTerms wall = gather(wall_terms, j);
        float share = share_along(float3(1.0f, 0.0f, 0.0f), offset, to_low, to_high, wall) *
                      share_along(float3(0.0f, 1.0f, 0.0f), offset, to_low, to_high, wall) *
                      share_along(float3(0.0f, 0.0f, 1.0f), offset, to_low, to_high, wall);
        volume += max(share, 0.0f);
        flow += max(share, 0.0f) * gather(velocities, j).value;
      }
    }
    float3 velocity = flow / max(volume, 1e-12f);
    values[channels * i] = volume / area;
    values[channels * i + 1u] = velocity.x;
    values[channels * i + 2u] = velocity.y;
    values[channels * i + 3u] = velocity.z;
    values[channels * i + 4u] = length(velocity);
  }
END_PASS

END_SHARED
