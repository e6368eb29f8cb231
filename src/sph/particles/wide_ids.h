// A particle's cell record holds its id while all ids are under REMOVED. After that it holds the rest of a division by
// REMOVED, so that it still never is that, and one more column holds the quotient in its first word.
#pragma once

#include "sph/particles/carried_fields.h"

namespace octosph::sph {

constexpr std::uint64_t NARROW_IDS = REMOVED;

/// Checkpoints store counts as doubles.
constexpr std::uint64_t MOST_IDS = std::uint64_t(1) << 53U;

inline std::uint64_t wide_id(uint rest, uint4 high) { return high.x * NARROW_IDS + rest; }

/// Numbers the particles from `first` on, and inserts the quotients as that column.
inline HostColumns with_wide_ids(HostColumns particles, std::uint64_t first, std::size_t column) {
  std::vector<uint4> highs;
  for (uint4& cell : particles[CELLS.column]) {
    cell.w = uint(first % NARROW_IDS);
    highs.emplace_back(uint(first++ / NARROW_IDS), 0, 0, 0);
  }
  particles.insert(particles.begin() + std::ptrdiff_t(column), std::move(highs));
  return particles;
}

}  // namespace octosph::sph
