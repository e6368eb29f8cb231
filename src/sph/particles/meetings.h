// How a fast particle finds liquid that it is about to meet.
#ifndef OCTOSPH_SPH_PARTICLES_MEETINGS_H
#define OCTOSPH_SPH_PARTICLES_MEETINGS_H

#include "sph/particles/step.h"
#include "tree/walk.h"

BEGIN_SHARED(sph)
USES(tree)

// Two particles that each move less than this in a step are neighbors before they meet.
CONSTANT float UNSEEN_MOVE = 0.7f;

CONSTANT float SPRAY_DENSITY = 0.7f;

// Two particles whose ways pass this near stand for liquid that collides.
CONSTANT float NEAR_MISS = 3.0f;

CONSTANT uint NO_PARTICLE = 0xffffffffu;

struct Sighting {
  float3 offset;
  uint particle;
};

// Fast ones on a surface do. Spray may run into liquid unseen, which does no harm.
FUNCTION bool looks_ahead(float3 velocity, Surroundings around, float dt) {
  return length(velocity) * dt >= UNSEEN_MOVE && around.density > SPRAY_DENSITY && around.density < 0.9f;
}

// The golden ratio spreads these evenly from 0 to 1.
FUNCTION float golden_share(uint i) { return float(i * 2654435769u >> 8) * (1.0f / 16777216.0f); }

// The speed at which a particle comes to meet another at that offset, or 0 if it will not soon.
FUNCTION float meeting_speed(float3 relative, float3 offset, Surroundings other, float dt) {
  float closing = dot(relative, offset) / max(length(offset), 1.0f);
  bool meets = length(offset) < SUPPORT + LOOK_AHEAD_STEPS * closing * dt &&
               length(cross(offset, relative)) < NEAR_MISS * length(relative);
  return meets && other.density > SPRAY_DENSITY ? max(closing, 0.0f) : 0.0f;
}

// It tries one point of the way ahead, which finds liquid at rest. `share` says how far along it.
FUNCTION Sighting sighting_ahead(READS(Node) nodes, READS(Cell) cells, READS(Local) locals, Space space,
                                 Position position, float3 velocity, float share, float dt) {
  float3 way = (SUPPORT / length(velocity) + LOOK_AHEAD_STEPS * share * dt) * velocity;
  Sighting seen = {way, NO_PARTICLE};
  Walk walk = walk_around(space, moved(space, position, way), 1.0f);
  if (!next_leaf(nodes, space, walk)) return seen;
  uint j = nodes[walk.index].first + nodes[walk.index].count / 2u;
  seen.offset += offset_to_visited(space, walk, bits_of_cell(gather(cells, j)), bits_of_local(gather(locals, j)));
  seen.particle = j;
  return seen;
}

END_SHARED

#endif
