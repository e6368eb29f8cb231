// Sort keys. A key may be 93 bits long, so it is made and sorted ten levels at a time, lowest first.
#ifndef OCTOSPH_TREE_KEYS_H
#define OCTOSPH_TREE_KEYS_H

#include "core/shared.h"

BEGIN_SHARED(tree)

CONSTANT uint LEVELS_PER_KEY = 10u;

FUNCTION uint spread_bits(uint v) {
  v = (v | v << 16) & 0x030000ffu;
  v = (v | v << 8) & 0x0300f00fu;
  v = (v | v << 4) & 0x030c30c3u;
  return (v | v << 2) & 0x09249249u;
}

FUNCTION uint morton_key(uint x, uint y, uint z) { return spread_bits(x) << 2 | spread_bits(y) << 1 | spread_bits(z); }

// The table has a row for each way that the curve can lie in a cube, and in it an entry for each cell two levels down:
// where that cell's own row starts, plus its place along the curve.
CONSTANT uint HILBERT_ROW = 64u;

FUNCTION uint hilbert_column(uint x, uint y, uint z) { return (x & 3u) << 4 | (y & 3u) << 2 | (z & 3u); }

FUNCTION uint hilbert_key(READS(uint) table, uint x, uint y, uint z, uint levels) {
  uint spare = levels % 2u;
  uint3 at = uint3(x << spare, y << spare, z << spare);
  uint entry = 0u;
  uint key = 0u;
  for (uint left = levels + spare; left > 0u; left -= 2u) {
    uint below = left - 2u;
    entry = table[entry / HILBERT_ROW * HILBERT_ROW + hilbert_column(at.x >> below, at.y >> below, at.z >> below)];
    key = key * HILBERT_ROW + entry % HILBERT_ROW;
  }
  return key >> (3u * spare);
}

// Compact chunks need Hilbert's order only at the lowest levels.
FUNCTION uint key_word(READS(uint) hilbert, uint3 at, uint first_level, uint levels) {
  uint mask = (1u << levels) - 1u;
  if (first_level == 0u) return hilbert_key(hilbert, at.x & mask, at.y & mask, at.z & mask, levels);
  return morton_key(at.x >> first_level & mask, at.y >> first_level & mask, at.z >> first_level & mask);
}

END_SHARED

#endif
