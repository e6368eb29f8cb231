// The step is limited by relative speed, so that liquid in free flight does not slow a run. Neighbors' speeds miss
// one case: liquid so fast that it could go from out of reach to deep inside other liquid in one step. Such
// particles each try a few others, at a cost that does not grow with their speed.
#pragma once

#include "sph/particles/meetings.h"

BEGIN_SHARED(sph)
USES(tree)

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

  FUNCTION float speed_to(float3 velocity, Sighting seen) {
    if (seen.particle >= count) return 0.0f;
    return meeting_speed(velocity - gather(velocities, seen.particle).value, seen.offset, surroundings[seen.particle],
                         dt);
  }

  // One at any distance along the curve, which leaps across empty space. That finds liquid that flies alongside.
  FUNCTION uint particle_nearby(uint i) {
    float octave = golden_share(i) * float(firstbithigh(count | 16u) - 3u);
    uint apart = uint(float(16u << uint(octave)) * (1.0f + octave - floor(octave))) % count;
    return (i % 2u == 0u ? i + apart : i + (count - apart)) % count;
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    float3 velocity = gather(velocities, i).value;
    if (length(velocity) * dt < UNSEEN_MOVE) return;
    if (!looks_ahead(velocity, surroundings[i], dt)) return;
    Position position = position_of(gather(cells, i), gather(locals, i));
    uint j = particle_nearby(i);
    Sighting alongside = {separation(space, position_of(gather(cells, j), gather(locals, j)), position), j};
    float fastest = speed_to(velocity, alongside);
    // Walks are thinned out by whole octants, since the threads of a GPU walk in step.
    if (uint((position.cell.x >> 1) + (position.cell.y >> 1) + (position.cell.z >> 1)) % stride == 0u)
      fastest =
          max(fastest,
              speed_to(velocity, sighting_ahead(nodes, cells, locals, space, position, velocity, golden_share(i), dt)));
    reduction.maximum[CLOSING_SPEED_MAXIMUM] = asint(fastest);
  }
END_PASS

END_SHARED
