// Finds octants among sorted particles. An octant of level L is 2^L cells wide.
#ifndef OCTOSPH_TREE_RUNS_H
#define OCTOSPH_TREE_RUNS_H

#include "tree/node.h"

BEGIN_SHARED

// The level of the smallest octant that holds particles a and b.
FUNCTION uint common_level(READS(uint4) cells, Extent extent, uint a, uint b) {
  uint3 p = cell_within(extent, gather(cells, a));
  uint3 q = cell_within(extent, gather(cells, b));
  uint differing = (p.x ^ q.x) | (p.y ^ q.y) | (p.z ^ q.z);
  return differing == 0u ? 0u : firstbithigh(differing) + 1u;
}

// How many particles after `from`, or before it, share its octant of that level. Most runs are short, so the search
// widens before it narrows.
FUNCTION uint run_beyond(READS(uint4) cells, Extent extent, uint from, uint level, bool forwards) {
  uint inside = 0u;
  uint outside = forwards ? extent.count - from : from + 1u;
  while (outside - inside > 1u) {
    uint guess = inside + min((outside - inside) / 2u, min(inside, 0x10000000u) * 7u + 8u);
    if (common_level(cells, extent, from, forwards ? from + guess : from - guess) <= level) {
      inside = guess;
    } else {
      outside = guess;
    }
  }
  return inside;
}

FUNCTION uint run_start(READS(uint4) cells, Extent extent, uint from, uint level) {
  return from - run_beyond(cells, extent, from, level, false);
}

FUNCTION uint run_end(READS(uint4) cells, Extent extent, uint from, uint level) {
  return from + run_beyond(cells, extent, from, level, true) + 1u;
}

// Whether the octant of that level whose first particle is `start` holds too many for a leaf.
FUNCTION bool overfills_leaf(READS(uint4) cells, Extent extent, uint start, uint level) {
  if (extent.count - start <= LEAF_SIZE) return false;
  return common_level(cells, extent, start, start + LEAF_SIZE) <= level;
}

END_SHARED

#endif
