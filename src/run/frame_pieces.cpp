#include "run/frame_pieces.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/fields.h"
#include "render/shutter.h"

namespace octosph::runner {
namespace {

std::size_t count_below(const Frame& frame, std::uint64_t id) {
  std::size_t low = 0;
  for (std::size_t high = frame.size(); low < high;) {
    const std::size_t middle = std::midpoint(low, high);
    if (frame.id(middle) < id) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// How many particles in a row this rank sends to each rank, and receives from each.
struct Transfer {
  Ranks& ranks;
  std::vector<std::uint64_t> sent = std::vector<std::uint64_t>(ranks.count());
  std::vector<std::uint64_t> received = sent;

  /// What arrives of one field, in the order of the senders.
  template <class Array>
  [[nodiscard]] Array of(const FieldInfo& field, const Array& own) const {
    if (field.is_optional && !ranks.any(!own.empty())) return {};
    Array arrived(std::reduce(received.begin(), received.end()));
    auto* target = arrived.data();
    const auto* source = own.data();
    for (int rank = 0; rank < ranks.count(); ++rank) {
      ranks.receive({rank, target, received[rank] * sizeof(*target)});
      ranks.send({rank, source, sent[rank] * sizeof(*source)});
      target += received[rank];
      source += sent[rank];
    }
    ranks.await_messages();
    return arrived;
  }
};

/// The pieces of the ranks from `first` to before `end`, on the first rank.
Frame pieces_on_first(Ranks& ranks, const Frame& piece, int first, int end) {
  const std::vector<std::uint64_t> sizes = ranks.gather(std::uint64_t(piece.size()));
  Transfer transfer{ranks};
  for (int rank = first; rank < end; ++rank) {
    if (ranks.rank() == rank) transfer.sent[0] = sizes[rank];
    if (ranks.is_first()) transfer.received[rank] = sizes[rank];
  }
  Frame joined = rendering::without_liquid(piece);
  for_each_built_in_array([&](const FieldInfo& field, const auto& own, auto& all) { all = transfer.of(field, own); },
                          piece, joined);
  for (const ScalarField& scalar : piece.scalars)
    joined.scalars.push_back({scalar.name, transfer.of({.name = scalar.name}, scalar.values)});
  return joined;
}

}  // namespace

// A range starts at the largest number that has no more ids below it than the ranks before are to get. The ranks find
// its bits from the highest down.
IdRanges::IdRanges(Ranks& ranks, const Frame& own) : ranks_(ranks), starts_(ranks.count() - 1) {
  const std::uint64_t total = ranks.sum(std::uint64_t(own.size()));
  const std::uint64_t highest = ranks.maximum(own.size() > 0 ? own.id(own.size() - 1) : 0);
  std::vector<double> below(starts_.size());
  for (std::uint64_t bit = std::bit_floor(highest); bit > 0; bit >>= 1U) {
    std::ranges::transform(starts_, below.begin(),
                           [&](std::uint64_t start) { return double(count_below(own, start | bit)); });
    ranks.add_up(below);
    for (int rank = 1; rank < ranks.count(); ++rank) {
      if (below[rank - 1] <= double(ranks.part_of(total, rank).first)) starts_[rank - 1] |= bit;
    }
  }
}

void IdRanges::redistribute(Frame& own) const {
  Transfer transfer{ranks_};
  std::size_t first = 0;
  for (std::size_t rank = 0; rank < transfer.sent.size(); ++rank) {
    const std::size_t end = rank < starts_.size() ? count_below(own, starts_[rank]) : own.size();
    transfer.sent[rank] = end - first;
    first = end;
  }
  transfer.received = ranks_.swap_counts(transfer.sent);
  for_each_field(own, [&](const FieldInfo& field, auto& values) { values = transfer.of(field, values); });

  sort_by_id(own);
}

void sort_by_id(Frame& frame) {
  std::vector<std::uint32_t> order(frame.size());
  std::iota(order.begin(), order.end(), 0U);
  // A merge sort is quick on what each rank has sorted already.
  std::ranges::stable_sort(order, {}, [&](std::uint32_t particle) { return frame.id(particle); });
  for_each_field(frame, [&]<class Array>(const FieldInfo& /*field*/, Array& values) {
    Array sorted(values.size());
    for (std::size_t i = 0; i < sorted.size(); ++i) sorted[i] = values[order[i]];
    values = std::move(sorted);
  });
}

void visit_pieces_on_first(Ranks& ranks, const Frame& piece, const std::function<void(const Frame&)>& visit) {
  if (ranks.is_first()) visit(piece);
  for (int rank = 1; rank < ranks.count(); ++rank) {
    const Frame other = pieces_on_first(ranks, piece, rank, rank + 1);
    if (ranks.is_first()) visit(other);
  }
}

Frame join_pieces_on_first(Ranks& ranks, const Frame& piece) { return pieces_on_first(ranks, piece, 0, ranks.count()); }

}  // namespace octosph::runner
