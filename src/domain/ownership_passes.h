// The passes that find which rank an item belongs to, and which others need a copy of it.
#pragma once

#include "core/records.h"
#include "domain/stretches.h"

namespace octosph::domain {

// The keys of an even sample of the records. One that is removed gives NO_KEY in its first word.
constexpr uint NO_KEY = 0xffffffffu;

NATIVE_PASS(SampleKeys)
  Stretches stretches;
  uint stride;
  const uint4* cells;
  Key* keys;
  REDUCES(0, 0)

  // A fixed place in each stride might always hit the same column of a lattice.
  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    const uint4 cell = cells[i * stride + uint(std::uint64_t(i * 2654435769u) * stride >> 32)];
    keys[i] = cell.w == REMOVED ? Key{{NO_KEY, 0, 0, 0}} : stretches.key_of(cell_in(cell));
  }
END_PASS

// Counts one for each record that another rank owns, or that is removed.
NATIVE_PASS(CountLeavers)
  Stretches stretches;
  const uint4* cells;
  uint* counts;
  REDUCES(1, 0)

  FUNCTION void run(uint i, REDUCTION reduction) const {
    counts[i] = cells[i].w == REMOVED || stretches.owner_of(cell_in(cells[i])) != stretches.own ? 1 : 0;
    reduction.sum[0] = float(counts[i]);
  }
END_PASS

// Routes each of those to its owner, and a removed one to no rank.
NATIVE_PASS(ListLeavers)
  Stretches stretches;
  const uint4* cells;
  const uint* firsts;  // The scanned counts, and their sum.
  uint* ranks;
  uint* items;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    if (firsts[i] == firsts[i + 1]) return;
    ranks[firsts[i]] = cells[i].w == REMOVED ? stretches.count : stretches.owner_of(cell_in(cells[i]));
    items[firsts[i]] = i;
  }
END_PASS

// Copies the other records, and closes the gaps.
NATIVE_PASS(KeepRecords)
  const uint* firsts;
  const uint4* sources;
  uint4* targets;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    if (firsts[i] == firsts[i + 1]) targets[i - firsts[i]] = sources[i];
  }
END_PASS

/// The other ranks that own an octant beside an item's own, which is `width` cells wide from the given one on.
class RanksBeside {
 public:
  FUNCTION RanksBeside(const Stretches& stretches, int3 period, int3 cell, int width) {
    const Row xs(stretches, cell.x, width, period.x, stretches.extent.low.x, stretches.extent.high.x);
    const Row ys(stretches, cell.y, width, period.y, stretches.extent.low.y, stretches.extent.high.y);
    const Row zs(stretches, cell.z, width, period.z, stretches.extent.low.z, stretches.extent.high.z);
    for (uint z = 0; z < zs.count; ++z) {
      for (uint y = 0; y < ys.count; ++y) {
        for (uint x = y + z == 0 ? 1 : 0; x < xs.count; ++x) {
          const uint rank = stretches.owner_of(int3(xs.cells[x], ys.cells[y], zs.cells[z]));
          if (rank != stretches.own) add(rank);
        }
      }
    }
  }

  [[nodiscard]] FUNCTION uint count() const { return count_; }
  [[nodiscard]] FUNCTION uint operator[](uint index) const { return ranks_[index]; }

 private:
  // Along one axis: the item's own cell, and those beside it that may have another owner.
  struct Row {
    FUNCTION Row(const Stretches& stretches, int cell, int width, int period, int low, int high) : cells{cell, 0, 0} {
      const auto add = [&](int other) {
        other = max(low, min(other, high));
        if ((uint(other - low) ^ uint(cell - low)) >> stretches.level != 0) cells[count++] = other;
      };
      add(wrap_cell(cell - 1, period));
      add(period != 0 && cell + width >= period ? 0 : cell + width);
    }

    int cells[3];
    uint count = 1;
  };

  FUNCTION void add(uint rank) {
    for (uint index = 0; index < count_; ++index) {
      if (ranks_[index] == rank) return;
    }
    ranks_[count_++] = rank;
  }

  uint ranks_[26];  // NOLINT(cppcoreguidelines-pro-type-member-init): most items fill none.
  uint count_ = 0;
};

// The items of a cell are consecutive, and its first does the work for them all. For any other, the end is its own
// index.
FUNCTION uint end_of_cell(const uint4* cells, uint count, uint i) {
  if (i > 0 && !are_other_cells(cells[i], cells[i - 1])) return i;
  uint end = i + 1;
  while (end < count && !are_other_cells(cells[i], cells[end])) ++end;
  return end;
}

NATIVE_PASS(CountCopies)
  Stretches stretches;
  uint count;
  int3 period;
  int width;
  const uint4* cells;
  uint* counts;
  REDUCES(1, 0)

  FUNCTION void run(uint i, REDUCTION reduction) const {
    const uint end = end_of_cell(cells, count, i);
    if (end == i) return;
    const uint copies = RanksBeside(stretches, period, cell_in(cells[i]), width).count();
    for (uint item = i; item < end; ++item) counts[item] = copies;
    reduction.sum[0] = float(copies * (end - i));
  }
END_PASS

NATIVE_PASS(ListCopies)
  Stretches stretches;
  uint count;
  int3 period;
  int width;
  const uint4* cells;
  const uint* firsts;  // The scanned counts, and their sum.
  uint* ranks;
  uint* items;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    if (firsts[i] == firsts[i + 1]) return;
    const uint end = end_of_cell(cells, count, i);
    if (end == i) return;
    const RanksBeside beside(stretches, period, cell_in(cells[i]), width);
    for (uint copy = 0; copy < beside.count() * (end - i); ++copy) {
      ranks[firsts[i] + copy] = beside[copy % beside.count()];
      items[firsts[i] + copy] = i + copy / beside.count();
    }
  }
END_PASS

// Clears the values at the points that another rank owns.
NATIVE_PASS(ClearOthers)
  Stretches stretches;
  uint words_each;
  const Position* points;
  uint* words;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    if (stretches.owner_of(points[i].cell) == stretches.own) return;
    for (uint word = 0; word < words_each; ++word) words[std::size_t(i) * words_each + word] = 0;
  }
END_PASS

}  // namespace octosph::domain
