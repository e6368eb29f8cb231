// A pass as a loop over a block of particles.
#pragma once

#include <string_view>
#include <unordered_map>

#include "core/device.h"

namespace octosph {

struct Block {
  uint begin;  ///< The start of a chunk.
  uint end;
  uint total;  ///< Where the last block ends.
};

struct Loop {
  void (*run)(const void* pass, const Lists& lists, Block block, Totals& totals);
  bool tallies;  ///< If not, `totals` is left alone.
};

template <class Pass>
constexpr bool HAS_TALLIES = Pass::sums + Pass::peaks > 0;

using LoopsByLabel = std::unordered_map<std::string_view, Loop>;

void add_plain_loops(LoopsByLabel& loops);

/// For the widest vectors that this processor has.
void add_pair_loops(LoopsByLabel& loops);
const char* vector_target_name();

template <class Pass>
INLINED void add_tally(Totals& totals, const Tally& tally) {
  for (int slot = 0; slot < Pass::sums; ++slot) totals.sum[slot] += tally.sum[slot];
  for (int slot = 0; slot < Pass::peaks; ++slot) totals.peak[slot] = max(totals.peak[slot], tally.peak[slot]);
}

}  // namespace octosph
