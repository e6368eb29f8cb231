// The step is limited by relative speed, so that liquid in free flight does not slow a run. Neighbors' speeds miss
// one case: liquid so fast that it could go from out of reach to deep inside other liquid in one step. Such
// particles each try a few others, at a cost that does not grow with their speed.
#pragma once

#include "sph/particles/step.h"
#include "tree/walk.h"

BEGIN_SHARED(sph)
USES(tree)

// Two particles that each move less than this in a step are neighbors before they meet.
CONSTANT float UNSEEN_MOVE = 0.7f;

CONSTANT float SPRAY_DENSITY = 0.7f;

// Two particles whose ways pass this near stand for liquid that collides.
CONSTANT float NEAR_MISS = 3.0f;

PASS(LookAhead)
  Space space;
  float dt;
  uint count;
  uint stride;
  READS(Node) nodes;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Velocity) velocities;
  READS(Surroundings) surroundings;
  REDUCES(0, 1)

  // Those on a surface. Spray may run into liquid unseen, which does no harm.
  FUNCTION bool is_sampled(uint i) {
    float density = surroundings[i].density;
    return density > SPRAY_DENSITY && density < 0.9f;
  }

  // The golden ratio spreads these evenly from 0 to 1.
  FUNCTION float share_for(uint i) { return float(i * 2654435769u >> 8) * (1.0f / 16777216.0f); }

  // The speed at which a particle with that velocity comes to meet particle j, or 0 if it will not soon.
  FUNCTION float meeting_speed(float3 velocity, uint j, float3 offset) {
    float3 relative = velocity - gather(velocities, j).value;
    float closing = dot(relative, offset) / max(length(offset), 1.0f);
    bool meets = length(offset) < SUPPORT + LOOK_AHEAD_STEPS * closing * dt &&
                 length(cross(offset, relative)) < NEAR_MISS * length(relative);
    return meets && surroundings[j].density > SPRAY_DENSITY ? max(closing, 0.0f) : 0.0f;
  }

  // It tries one point of the way ahead, which finds liquid at rest.
  FUNCTION float speed_ahead(uint i, Position position, float3 velocity) {
    float3 way = (SUPPORT / length(velocity) + LOOK_AHEAD_STEPS * share_for(i) * dt) * velocity;
    Walk walk = walk_around(space, moved(space, position, way), 1.0f);
    if (!next_leaf(nodes, space, walk)) return 0.0f;
    uint j = nodes[walk.index].first + nodes[walk.index].count / 2u;
    float3 beyond = offset_to_visited(space, walk, bits_of_cell(gather(cells, j)), bits_of_local(gather(locals, j)));
    return meeting_speed(velocity, j, way + beyond);
  }

  // One at any distance along the curve, which leaps across empty space. That finds liquid that flies alongside.
  FUNCTION uint particle_nearby(uint i) {
    float octave = share_for(i) * float(firstbithigh(count | 16u) - 3u);
    uint apart = uint(float(16u << uint(octave)) * (1.0f + octave - floor(octave))) % count;
    return (i % 2u == 0u ? i + apart : i + (count - apart)) % count;
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    float3 velocity = gather(velocities, i).value;
    if (length(velocity) * dt < UNSEEN_MOVE || !is_sampled(i)) return;
    Position position = position_of(gather(cells, i), gather(locals, i));
    uint j = particle_nearby(i);
    float fastest =
        meeting_speed(velocity, j, separation(space, position_of(gather(cells, j), gather(locals, j)), position));
    // Walks are thinned out by whole octants, since the threads of a GPU walk in step.
    if (uint((position.cell.x >> 1) + (position.cell.y >> 1) + (position.cell.z >> 1)) % stride == 0u)
      fastest = max(fastest, speed_ahead(i, position, velocity));
    reduction.maximum[CLOSING_SPEED_MAXIMUM] = asint(fastest);
  }
END_PASS

END_SHARED
