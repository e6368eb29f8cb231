// Lists that ranks share: each holds a consecutive stretch, which follows that of the rank before. Every rank must
// make each of these calls, and all get the same answers about the whole list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "core/ranks.h"
#include "octosph/vec3.h"

namespace octosph::fill {

struct Stretch {
  std::uint64_t first;  ///< How many the earlier ranks hold.
  std::uint64_t whole;  ///< How many all hold.
};

Stretch stretch_of(std::uint64_t own_size, Ranks& ranks);

std::optional<Vec3> first_of_all(std::span<const Vec3> own, Ranks& ranks);

/// Around each rank's box.
Box bounds_of_all(const Box& own, Ranks& ranks);

/// Passes items between ranks, in their order, until each has its `part_of` them.
void even_out(std::vector<Vec3>& own, Ranks& ranks);

/// The ranks call `change` one after another, each with `state` as the one before left it. All end with the last's.
void change_in_turn(std::span<std::byte> state, Ranks& ranks, const std::function<void()>& change);

/// Which items of the whole list were kept.
class KeptItems {
 public:
  KeptItems() = default;
  KeptItems(const std::vector<bool>& own, Ranks& ranks);

  [[nodiscard]] bool has(std::uint64_t item) const { return (lost_[item / 8] & bit_of(item)) == std::byte{}; }

 private:
  static std::byte bit_of(std::uint64_t item) { return std::byte{1} << item % 8; }

  std::vector<std::byte> lost_;
};

}  // namespace octosph::fill
