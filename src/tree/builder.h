#pragma once

#include <span>

#include "core/device.h"
#include "tree/cell_nodes.h"
#include "tree/curve_sort.h"
#include "tree/node.h"
#include "tree/permute.h"

namespace octosph::tree {

/// The buffers that are kept in the tree's order.
struct ParticleRecords {
  uint stored;  ///< How many each holds, the removed included.
  Buffer<uint4>& cells;
  Buffer<uint4>& locals;
  std::span<Buffer<uint4>> others;
  Buffer<uint4>& spare;                   ///< As large as the rest. Its contents are lost.
  Buffer<uint4>* second_spare = nullptr;  ///< Of any size. It saves a builder an array of its own.
};

/// A way to make the tree of tree/node.h. docs/trees.md compares the two.
class Builder {
 public:
  explicit Builder(Device& device) : device_(device) {}
  virtual ~Builder() = default;

  /// Puts the records in the tree's order and drops the removed ones, which leaves `extent.count`. Writes the nodes,
  /// and returns how many blocks of eight they fill.
  virtual uint build(const Extent& extent, const ParticleRecords& records, Buffer<Node>& nodes) = 0;

  /// After `build`: the indices of the records along the curve of tree/curve_sort.h, or null if they lie in that order.
  virtual const uint* curve_order(const Extent& /*extent*/, const Buffer<uint4>& /*cells*/) { return nullptr; }

  /// After `curve_order`: four arrays with a word for each record, which are free until the next build.
  [[nodiscard]] std::array<uint*, 4> spare_words() const {
    const auto [first, second, third] = curve_.spare_words();
    return {first, second, third, fourth_spare_words()};
  }

 protected:
  [[nodiscard]] virtual uint* fourth_spare_words() const { return order_.data(); }

  void permute(Buffer<uint4>& records, Buffer<uint4>& spare, uint count) {
    device_.run(Permute{.order = order_.data(), .unsorted = records.data(), .sorted = spare.data()}, count);
    records.swap(spare);
  }

  Device& device_;
  CurveSort curve_{device_};
  Buffer<uint> order_{device_};  ///< Indices of records, in the tree's order.
};

}  // namespace octosph::tree
