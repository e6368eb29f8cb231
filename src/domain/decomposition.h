// Divides the curve among the ranks, and finds where particles and their copies have to go.
#pragma once

#include "checkpoint/archive.h"
#include "domain/routes.h"
#include "domain/stretches.h"

namespace octosph::domain {

class Decomposition {
 public:
  Decomposition(Device& device, Ranks& ranks, const Space& space);

  /// Routes each of the `stored` cell records to its owner, and the removed ones nowhere. `extent` is around the
  /// `total` particles of all ranks. The stretches move first if they are uneven.
  void route_to_owners(const tree::Extent& extent, std::uint64_t total, const uint4* cells, uint stored,
                       Routes& routes);

  /// After that: sends one of the arrays. The records that stay lie between those from earlier and from later ranks.
  void move_to_owners(const Field& field, uint stored, Routes& routes);

  /// Routes a copy of each item to the other ranks that own any place beside it. An item is an octant of that level,
  /// no coarser than the stretches', and `cells` has its first cell.
  void route_copies(const uint4* cells, uint count, uint level, Routes& routes);

  /// After that: for each item, and one more, how often those before it are routed.
  [[nodiscard]] const uint* routed_before() const { return routed_before_.data(); }

  /// Gives all ranks, for each point, the value of the rank that owns it.
  template <class T>
  void take_owners_values(const Position* points, Buffer<T>& values, uint count) {
    clear_others(points, reinterpret_cast<uint*>(values.data()), sizeof(T) / sizeof(uint), count);
    std::vector<T> on_host = values.read(count);
    ranks_.merge_bits(std::as_writable_bytes(std::span(on_host)));
    values.assign(on_host);
  }

  [[nodiscard]] const Stretches& stretches() const { return stretches_; }

  /// With this extent the tree sorts along the same curve, however far the liquid reaches.
  [[nodiscard]] tree::Extent extent_to_sort(uint count) const;

  /// The most particles that a rank has had, over the mean.
  [[nodiscard]] double worst_imbalance() const { return worst_imbalance_; }

  /// So that a run which resumes on as many ranks is divided as it was.
  void serialize(checkpoint::Archive& archive);

 private:
  [[nodiscard]] uint level_for(std::uint64_t total) const;
  [[nodiscard]] Key start_of_octant(Key key) const;
  [[nodiscard]] bool has_sound_starts() const;
  void choose_starts(std::uint64_t total, const uint4* cells, uint stored);
  double list_owners(std::uint64_t total, const uint4* cells, uint stored, Routes& routes);
  uint* room_for_counts(uint count);
  uint add_up_counts(uint count);
  void clear_others(const Position* points, uint* words, uint words_each, uint count);

  Device& device_;
  Ranks& ranks_;
  Space space_;
  Stretches stretches_{};
  std::vector<Key> starts_;
  bool were_restored_ = false;
  double worst_imbalance_ = 1;
  Buffer<Key> starts_on_device_{device_};
  Buffer<uint> hilbert_{device_};
  Buffer<Key> samples_{device_};
  Buffer<uint> routed_before_{device_};
};

}  // namespace octosph::domain
