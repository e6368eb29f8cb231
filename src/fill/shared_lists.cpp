#include "fill/shared_lists.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/bounds.h"

namespace octosph::fill {
namespace {

/// The items of `own` that are also in `other`. `items` are those of `own`.
std::span<Vec3> items_in_both(std::span<Vec3> items, Ranks::Part own, Ranks::Part other) {
  const std::uint64_t first = std::clamp(other.first, own.first, own.end);
  return items.subspan(first - own.first, std::clamp(other.end, own.first, own.end) - first);
}

}  // namespace

Stretch stretch_of(std::uint64_t own_size, Ranks& ranks) {
  const std::vector<std::uint64_t> sizes = ranks.gather(own_size);
  return {ranks.sum_before(sizes), std::reduce(sizes.begin(), sizes.end())};
}

std::optional<Vec3> first_of_all(std::span<const Vec3> own, Ranks& ranks) {
  const std::vector<Vec3> firsts = ranks.join(own.empty() ? std::vector<Vec3>() : std::vector{own.front()});
  return firsts.empty() ? std::nullopt : std::optional(firsts.front());
}

Box bounds_of_all(const Box& own, Ranks& ranks) {
  Box all = empty_bounds();
  for (const Box& box : ranks.gather(own)) grow(all, box);
  return all;
}

void even_out(std::vector<Vec3>& own, Ranks& ranks) {
  std::vector<Ranks::Part> held;
  std::uint64_t whole = 0;
  for (const std::uint64_t size : ranks.gather(std::uint64_t(own.size()))) {
    held.push_back({whole, whole + size});
    whole += size;
  }
  const Ranks::Part before = held[ranks.rank()];
  const Ranks::Part after = ranks.part_of(whole);
  if (before.first == after.first && before.end == after.end) return;  // No other rank has or needs any of these.

  std::vector<Vec3> even(after.size());
  for (int rank = 0; rank < ranks.count(); ++rank) {
    const std::span<Vec3> going = items_in_both(own, before, ranks.part_of(whole, rank));
    const std::span<Vec3> coming = items_in_both(even, after, held[rank]);
    if (rank == ranks.rank()) {
      std::ranges::copy(going, coming.begin());
    } else {
      ranks.receive({rank, coming.data(), coming.size_bytes()});
      ranks.send({rank, going.data(), going.size_bytes()});
    }
  }
  ranks.await_messages();
  own = std::move(even);
}

void change_in_turn(std::span<std::byte> state, Ranks& ranks, const std::function<void()>& change) {
  if (!ranks.are_several()) return change();
  const auto receive_from = [&](int rank) {
    ranks.receive({rank, state.data(), state.size()});
    ranks.await_messages();
  };
  if (!ranks.is_first()) receive_from(ranks.rank() - 1);
  change();
  ranks.send({(ranks.rank() + 1) % ranks.count(), state.data(), state.size()});
  ranks.await_messages();
  if (ranks.is_first()) receive_from(ranks.count() - 1);
  ranks.broadcast(state);
}

KeptItems::KeptItems(const std::vector<bool>& own, Ranks& ranks) {
  const auto [first, whole] = stretch_of(own.size(), ranks);
  lost_.resize((whole + 7) / 8);
  for (std::size_t item = 0; item < own.size(); ++item) {
    if (!own[item]) lost_[(first + item) / 8] |= bit_of(first + item);
  }
  ranks.merge_bits(lost_);
}

}  // namespace octosph::fill
