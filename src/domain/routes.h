// Which of a rank's items go to which ranks, for any number of arrays to be sent that way.
#pragma once

#include <memory_resource>

#include "core/device.h"
#include "core/ranks.h"

namespace octosph::domain {

/// An array on the device whose items take so many records each.
struct Field {
  const uint4* source;
  uint4* target;  ///< For the items that arrive: by the rank that sends them, and then in their own order.
  uint records_each = 1;
};

class Routes {
 public:
  Routes(Device& device, Ranks& ranks);

  struct Pairs {
    uint* ranks;
    uint* items;
  };

  /// For a pass to fill with another rank and an item each. The number of ranks stands for none.
  Pairs room_for(uint pairs);

  /// Once they are filled. It tells the other ranks what to expect. The targets get a gap for `staying` items of
  /// this rank's own, between those of the ranks before it and after it.
  void plan(uint pairs, uint staying = 0);

  /// With the gap.
  [[nodiscard]] uint arrivals() const { return arriving_.back(); }
  [[nodiscard]] uint start_of_gap() const { return arriving_[ranks_.rank()]; }
  [[nodiscard]] uint departures() const { return leaving_.back(); }

  /// After a use that took far more than the next ones will.
  void release_memory();

  /// Until `finish`, passes may run that leave the targets alone. Only one set of routes may be under way.
  void start(std::span<const Field> fields);
  void finish();

  void send(const Field& field) {
    start({&field, 1});
    finish();
  }

 private:
  /// Of items in a list by rank.
  struct Starts : std::vector<uint> {
    [[nodiscard]] uint count_of(int rank) const { return (*this)[rank + 1] - (*this)[rank]; }
    [[nodiscard]] uint others(int own) const { return back() - count_of(own); }
    [[nodiscard]] uint among_others(int rank, int own) const {
      return (*this)[rank] - (rank > own ? count_of(own) : 0);
    }
  };

  [[nodiscard]] bool passes_through_host() const { return device_.cuda_device() && !ranks_.reach_cuda_memory(); }
  [[nodiscard]] std::size_t records_each() const;
  void pack();
  void post();
  void unpack();

  Device& device_;
  Ranks& ranks_;
  Buffer<uint> destinations_{device_};
  Buffer<uint> items_{device_};
  Buffer<uint> spare_destinations_{device_};
  Buffer<uint> spare_items_{device_};
  Buffer<uint> starts_{device_};
  Starts leaving_{{0}};
  Starts arriving_{{0}};
  std::vector<Field> fields_;
  Buffer<uint4> outgoing_{device_};
  Buffer<uint4> incoming_{device_};
  std::pmr::vector<uint4> outgoing_on_host_{device_.download_memory()};
  std::pmr::vector<uint4> incoming_on_host_{device_.download_memory()};
};

}  // namespace octosph::domain
