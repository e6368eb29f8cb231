#include "domain/decomposition.h"

#include <cmath>

#include "domain/ownership_passes.h"
#include "tree/curve_sort.h"

namespace octosph::domain {
namespace {

// The stretches are chosen anew once a rank has this many times the mean.
constexpr double MOST_IMBALANCE = 1.03;
constexpr std::uint64_t SAMPLES_FOR_EACH_RANK = 2048;

// A rank's share fills at least this many of the octants at which stretches begin.
constexpr std::uint64_t LEAST_OCTANTS = 128;

constexpr double SPARE_COUNTS = 0.125;

}  // namespace

Decomposition::Decomposition(Device& device, Ranks& ranks, const Space& space)
    : device_(device), ranks_(ranks), space_(space) {
  hilbert_.assign(tree::hilbert_table());
  starts_on_device_.reserve(ranks.count());
  stretches_.own = ranks.rank();
  stretches_.count = ranks.count();
  stretches_.starts = starts_on_device_.data();
  stretches_.hilbert = hilbert_.data();
}

tree::Extent Decomposition::extent_to_sort(uint count) const {
  constexpr int LAST = (1 << tree::LEVELS_PER_KEY) - 1;
  const tree::Extent& extent = stretches_.extent;
  return {.low = extent.low, .count = count, .high = max(extent.high, extent.low + int3(LAST, LAST, LAST))};
}

// A cell holds about as many particles as an octant has children.
uint Decomposition::level_for(std::uint64_t total) const {
  const std::uint64_t children = space_.planar != 0 ? 4 : 8;
  uint level = 0;
  for (std::uint64_t next = children * children; next * LEAST_OCTANTS * ranks_.count() <= total; next *= children)
    ++level;
  return std::min(level, tree::LEVELS_PER_KEY);
}

Key Decomposition::start_of_octant(Key key) const {
  key.words[3] = key.words[3] >> 3 * stretches_.level << 3 * stretches_.level;
  return key;
}

bool Decomposition::has_sound_starts() const {
  return std::ssize(starts_) == ranks_.count() && !(Key{} < starts_.front()) &&
         std::is_sorted(starts_.begin(), starts_.end()) &&
         std::ranges::none_of(starts_, [this](Key key) { return start_of_octant(key) < key; });
}

void Decomposition::route_to_owners(const tree::Extent& extent, std::uint64_t total, const uint4* cells, uint stored,
                                    Routes& routes) {
  stretches_.extent = extent;
  stretches_.level = level_for(total);
  const bool must_stay = std::exchange(were_restored_, false);
  const bool may_stay = has_sound_starts();
  double imbalance = may_stay ? list_owners(total, cells, stored, routes) : 0;
  if (!may_stay || (imbalance > MOST_IMBALANCE && !must_stay)) {
    choose_starts(total, cells, stored);
    imbalance = list_owners(total, cells, stored, routes);
  }
  worst_imbalance_ = std::max(worst_imbalance_, imbalance);
}

uint* Decomposition::room_for_counts(uint count) {
  routed_before_.reserve(count + 1, SPARE_COUNTS);
  routed_before_.clear(count + 1);
  return routed_before_.data();
}

// The last pass has written and summed them.
uint Decomposition::add_up_counts(uint count) {
  device_.timed("Scan", [&] { device_.exclusive_scan(routed_before_.data(), count + 1); });
  return uint(std::lround(device_.take_totals().sum[0]));
}

void Decomposition::move_to_owners(const Field& field, uint stored, Routes& routes) {
  routes.start({&field, 1});
  device_.run(
      KeepRecords{.firsts = routed_before(), .sources = field.source, .targets = field.target + routes.start_of_gap()},
      stored);
  routes.finish();
}

// Returns the imbalance.
double Decomposition::list_owners(std::uint64_t total, const uint4* cells, uint stored, Routes& routes) {
  device_.run(CountLeavers{.stretches = stretches_, .cells = cells, .counts = room_for_counts(stored)}, stored);
  const uint leavers = add_up_counts(stored);
  const auto [ranks, items] = routes.room_for(leavers);
  device_.run(
      ListLeavers{.stretches = stretches_, .cells = cells, .firsts = routed_before(), .ranks = ranks, .items = items},
      stored);
  routes.plan(leavers, stored - leavers);
  return double(ranks_.maximum(routes.arrivals())) * ranks_.count() / double(std::max<std::uint64_t>(total, 1));
}

// They are the quantiles of a sample of all keys.
void Decomposition::choose_starts(std::uint64_t total, const uint4* cells, uint stored) {
  const auto stride = uint(total / (SAMPLES_FOR_EACH_RANK * ranks_.count()) + 1);
  const uint count = stored / stride;
  samples_.reserve(count, SPARE_COUNTS);
  device_.run(SampleKeys{.stretches = stretches_, .stride = stride, .cells = cells, .keys = samples_.data()}, count);
  std::vector<Key> keys = samples_.read(count);
  std::erase_if(keys, [](Key key) { return key.words[0] == NO_KEY; });
  keys = ranks_.join(keys);
  std::sort(keys.begin(), keys.end());

  starts_.assign(ranks_.count(), Key{});
  for (int rank = 1; rank < ranks_.count() && !keys.empty(); ++rank)
    starts_[rank] = start_of_octant(keys[ranks_.part_of(keys.size(), rank).first]);
  starts_on_device_.assign(starts_);
}

void Decomposition::route_copies(const uint4* cells, uint count, uint level, Routes& routes) {
  const int width = 1 << level;
  uint* counts = room_for_counts(count);
  device_.run(CountCopies{.stretches = stretches_,
                          .count = count,
                          .period = space_.period,
                          .width = width,
                          .cells = cells,
                          .counts = counts},
              count);
  const uint copies = add_up_counts(count);
  const auto [ranks, items] = routes.room_for(copies);
  device_.run(ListCopies{.stretches = stretches_,
                         .count = count,
                         .period = space_.period,
                         .width = width,
                         .cells = cells,
                         .firsts = counts,
                         .ranks = ranks,
                         .items = items},
              count);
  routes.plan(copies);
}

void Decomposition::clear_others(const Position* points, uint* words, uint words_each, uint count) {
  device_.run(ClearOthers{.stretches = stretches_, .words_each = words_each, .points = points, .words = words}, count);
}

void Decomposition::serialize(checkpoint::Archive& archive) {
  if (archive.restores()) starts_.clear();
  archive.optional().records("ranks.starts", starts_);
  were_restored_ = archive.restores() && std::ssize(starts_) == ranks_.count();
  if (were_restored_) starts_on_device_.assign(starts_);
}

}  // namespace octosph::domain
