// The liquid at given points, averaged over the particles that each can see.
#ifndef OCTOSPH_SPH_SAMPLE_POINTS_H
#define OCTOSPH_SPH_SAMPLE_POINTS_H

#include "sph/wall_contacts.h"
#include "tree/walk.h"

BEGIN_SHARED

// A point this near a wall is on it, and sees the liquid on either side.
CONSTANT float ON_WALL = 0.1f;

// Readings fade to zero as the fill drops below this.
CONSTANT float WET_FILL = 0.25f;

struct Sample {
  float3 velocity;
  float pressure;
  float fill;  // The share of the space around the point, walls aside, that liquid takes.
};

FUNCTION float visible_share(Contact contact) { return 1.0f - contact.novelty * share_beyond(contact.wall.gap); }

PASS(SamplePoints)
  Space space;
  READS(Position) positions;
  READS(uint4) solids;
  READS(Node) nodes;
  READS(uint4) cells;
  READS(uint4) places;
  READS(uint4) velocities;
  WRITES(Sample) samples;
  TALLIES(0, 0)

  FUNCTION bool sees(Position position, WallPoint nearest, float3 offset) {
    if (nearest.gap >= length(offset)) return true;
    float3 lift = float3(0.0f, 0.0f, 0.0f);
    if (nearest.gap < ON_WALL) lift = offset * min(1.0f, 2.0f * ON_WALL / max(abs(dot(offset, nearest.normal)), 1e-6f));
    return !wall_between(solids, space, moved(space, position, lift), offset - lift);
  }

  FUNCTION void run(uint i, TALLY tally) {
    Position position = positions[i];
    WallPoint nearest = nearest_wall(solids, space, position, SUPPORT);
    Sample total = ZERO(Sample);
    Walk walk = walk_around(space, position, SUPPORT);
    while (next_leaf(nodes, space, walk)) {
      Node node = nodes[walk.index];
      for (uint j = node.first; j < node.first + node.count; j++) {
        float3 offset = offset_to_visited(space, walk, gather(cells, j), gather(places, j));
        float weight = kernel_weight(length(offset));
        if (weight == 0.0f) continue;
        if (!sees(position, nearest, offset)) continue;
        total.velocity += weight * vector_in(gather(velocities, j));
        total.pressure += weight * asfloat(gather(places, j).w);
        total.fill += weight;
      }
    }
    Contacts contacts = contacts_from(solids, space, position, nearest);
    float visible = visible_share(contacts.first) * visible_share(contacts.second) * visible_share(contacts.third);
    float weights = max(total.fill, WET_FILL * visible);
    total.velocity /= weights;
    total.pressure /= weights;
    total.fill /= visible;
    samples[i] = total;
  }
END_PASS

END_SHARED

#endif
