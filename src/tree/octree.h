#pragma once

#include <span>

#include "core/device.h"
#include "tree/node.h"

namespace octosph {

/// The extent of these cell records.
Extent extent_of(std::span<const uint4> cells);

/// Sorts particles, builds the tree of tree/node.h over them and lists their neighbors, all on the device.
class Octree {
 public:
  explicit Octree(Device& device) : device_(device) {}

  /// Puts the records of `stored` particles in curve order and drops the removed ones, which leaves `extent.count`.
  /// The first buffer holds the cells. `spare` is as large as the others, and its contents are lost.
  void sort(const Extent& extent, uint stored, std::span<Buffer<uint4>* const> records, Buffer<uint4>& spare);

  /// Builds the nodes and the lists for sorted particles.
  void build(const Space& space, const Extent& extent, const uint4* cells, const uint4* places);

  [[nodiscard]] const Buffer<Node>& nodes() const { return nodes_; }
  [[nodiscard]] uint node_count() const { return node_count_; }
  [[nodiscard]] Lists lists() const { return {batches_.data(), first_rows_.data(), counts_.data()}; }

  struct HostLists {
    std::vector<uint4> batches;
    std::vector<uint> first_rows;
    std::vector<uint> counts;
  };
  [[nodiscard]] HostLists read_lists(uint count) const;

 private:
  void build_nodes(const Extent& extent, const uint4* cells);
  void list_neighbors(const Space& space, uint count, const uint4* cells, const uint4* places);

  Device& device_;
  Buffer<uint> keys_{device_};
  Buffer<uint> order_{device_};
  Buffer<uint> spare_keys_{device_};
  Buffer<uint> spare_order_{device_};
  Buffer<Node> nodes_{device_};
  Buffer<uint4> batches_{device_};
  Buffer<uint> first_rows_{device_};
  Buffer<uint> counts_{device_};
  uint node_count_ = 0;
  std::size_t row_count_ = 0;
};

}  // namespace octosph
