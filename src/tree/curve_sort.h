#pragma once

#include <array>
#include <vector>

#include "core/device.h"
#include "tree/node.h"

namespace octosph::tree {

/// What `hilbert_key` of tree/keys.h looks up.
std::vector<uint> hilbert_table();

/// Orders cell records along a curve on which every octant is one run.
class CurveSort {
 public:
  explicit CurveSort(Device& device) : device_(device) {}

  /// Gives `order` the indices of the `stored` records, with the removed ones last.
  void sort(const Extent& extent, const Buffer<uint4>& cells, uint stored, Buffer<uint>& order);

  /// Three arrays with a word for each record, which are free between sorts.
  [[nodiscard]] std::array<uint*, 3> spare_words() const {
    return {keys_.data(), spare_keys_.data(), spare_order_.data()};
  }

 private:
  Device& device_;
  Buffer<uint> hilbert_{device_};
  Buffer<uint> keys_{device_};
  Buffer<uint> spare_keys_{device_};
  Buffer<uint> spare_order_{device_};
};

}  // namespace octosph::tree
