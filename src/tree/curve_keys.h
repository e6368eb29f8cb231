// Sort keys. A key may be 93 bits long, so it is made and sorted ten levels at a time, lowest first.
#ifndef OCTOSPH_TREE_CURVE_KEYS_H
#define OCTOSPH_TREE_CURVE_KEYS_H

#include "tree/node.h"

BEGIN_SHARED

CONSTANT uint LEVELS_PER_KEY = 10u;

FUNCTION uint spread_bits(uint v) {
  v = (v | v << 16) & 0x030000ffu;
  v = (v | v << 8) & 0x0300f00fu;
  v = (v | v << 4) & 0x030c30c3u;
  return (v | v << 2) & 0x09249249u;
}

FUNCTION uint morton_key(uint x, uint y, uint z) { return spread_bits(x) << 2 | spread_bits(y) << 1 | spread_bits(z); }

// Below `level`, mirrors x if `axis` has that bit, and exchanges the two if not.
FUNCTION void hilbert_turn(INOUT(uint) x, INOUT(uint) axis, uint level) {
  uint below = (1u << level) - 1u;
  uint mirror = (0u - (axis >> level & 1u)) & below;
  uint exchange = (x ^ axis) & (below ^ mirror);
  x ^= mirror | exchange;
  axis ^= exchange;
}

// J. Skilling, "Programming the Hilbert curve" (2004).
FUNCTION uint hilbert_key(uint x, uint y, uint z, uint levels) {
  for (uint above = levels; above > 1u; above--) {
    uint level = above - 1u;
    x ^= (0u - (x >> level & 1u)) & ((1u << level) - 1u);
    hilbert_turn(x, y, level);
    hilbert_turn(x, z, level);
  }
  uint key = morton_key(x, y, z);
  for (uint shift = 1u; shift < 32u; shift *= 2u) key ^= key >> shift;
  return key;
}

PASS(CurveKeys)
  Extent extent;
  uint first_level;
  uint levels;  // 0 gives the key that puts removed particles last.
  READS(uint4) cells;
  WRITES(uint) order;
  WRITES(uint) keys;
  TALLIES(0, 0)

  FUNCTION void run(uint i, TALLY tally) {
    if (first_level == 0u) order[i] = i;
    uint4 cell = gather(cells, order[i]);
    uint3 at = cell_within(extent, cell);
    uint mask = (1u << levels) - 1u;
    if (levels == 0u) {
      keys[i] = cell.w == REMOVED ? 1u : 0u;
    } else if (first_level == 0u) {
      keys[i] = hilbert_key(at.x & mask, at.y & mask, at.z & mask, levels);
    } else {
      // Compact chunks need Hilbert's order only at the lowest levels.
      keys[i] = morton_key(at.x >> first_level & mask, at.y >> first_level & mask, at.z >> first_level & mask);
    }
  }
END_PASS

END_SHARED

#endif
