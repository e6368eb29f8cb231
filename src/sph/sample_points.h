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

// For a contact that was found `inwards` of the point.
FUNCTION float visible_share(Contact contact, float3 inwards) {
  return 1.0f - contact.novelty * share_beyond(max(height_above(contact, -inwards), 0.0f));
}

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
    float3 inwards = float3(0.0f, 0.0f, 0.0f);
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
        inwards += weight * offset;
      }
    }
    // From a point on a wall, a second wall cannot be told from more of the first. So look from within the liquid.
    inwards *= nearest.gap < STANDOFF ? 1.0f / max(total.fill, 1e-6f) : 0.0f;
    Contacts contacts = contacts_at(solids, space, moved(space, position, inwards));
    float visible = visible_share(contacts.first, inwards) * visible_share(contacts.second, inwards) *
                    visible_share(contacts.third, inwards);
    float weights = max(total.fill, WET_FILL * visible);
    total.velocity /= weights;
    total.pressure /= weights;
    total.fill /= visible;
    samples[i] = total;
  }
END_PASS

END_SHARED

#endif
