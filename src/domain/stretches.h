// Which rank owns a place. Each owns one stretch of the curve along which the tree sorts its particles.
//
// - The curve starts at the corner of the extent of all particles, and so moves with them. A cell outside the extent
//   belongs to the owner of the nearest one inside.
// - Stretches begin at octants of one level, so that no smaller octant has two owners.
#pragma once

#include "tree/keys.h"
#include "tree/node.h"

namespace octosph::domain {

/// A place along the curve, in the words by which tree/curve_sort.h sorts. The highest is first.
struct ALIGNED Key {
  uint words[4];

  FUNCTION bool operator<(const Key& other) const {
    int word = 0;
    while (word < 3 && words[word] == other.words[word]) ++word;
    return words[word] < other.words[word];
  }
};

struct Stretches {
  tree::Extent extent;
  uint level;
  uint own;    ///< This rank.
  uint count;  ///< Of ranks.
  const Key* starts;
  const uint* hilbert;

  [[nodiscard]] FUNCTION int3 clamped(int3 cell) const { return max(extent.low, min(cell, extent.high)); }

  [[nodiscard]] FUNCTION Key key_of(int3 cell) const {
    const int3 from_corner = clamped(cell) - extent.low;
    const uint3 at{uint(from_corner.x), uint(from_corner.y), uint(from_corner.z)};
    const auto word = [&](uint number) {
      return tree::key_word(hilbert, at, number * tree::LEVELS_PER_KEY, tree::LEVELS_PER_KEY);
    };
    if ((at.x | at.y | at.z) >> tree::LEVELS_PER_KEY == 0) return {{0, 0, 0, word(0)}};
    return {{word(3), word(2), word(1), word(0)}};
  }

  [[nodiscard]] FUNCTION uint owner_of(int3 cell) const {
    const Key key = key_of(cell);
    if (!(key < starts[own]) && (own + 1 == count || key < starts[own + 1])) return own;
    uint low = 0;
    for (uint high = count; high - low > 1;) {
      const uint middle = (low + high) / 2;
      (key < starts[middle] ? high : low) = middle;
    }
    return low;
  }
};

}  // namespace octosph::domain
