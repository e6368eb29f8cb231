#pragma once

#include <memory>
#include <span>

#include "core/device.h"
#include "core/list_layout.h"
#include "tree/builder.h"

namespace octosph::tree {

/// The extent of these cell records.
Extent extent_of(std::span<const uint4> cells);

/// Reads lists that lie in the host's memory.
struct ListReader {
  const uint4* batches;
  const uint* first_rows;
  const uint* counts;

  [[nodiscard]] uint length(uint particle) const { return list_length(first_rows, counts, particle); }

  /// Entries 4 * number to 4 * number + 3 of the particle's list.
  [[nodiscard]] uint4 batch(uint particle, uint number) const {
    const bool narrow = is_narrow(first_rows, particle);
    const uint row = first_batch(first_rows, particle) + row_of(narrow, number);
    return batch_in(counts, particle, narrow, batches[row], number);
  }
};

/// Whether all search within SEARCH_RADIUS, or each local position holds a radius of its own. See tree/search_job.h.
enum class Radii { same, varied };

/// The tree of tree/node.h and the neighbor lists, on the device.
class Octree {
 public:
  Octree(Device& device, TreeBuilder builder);

  /// Puts the records in the tree's order and drops the removed ones, which leaves `extent.count`. Builds the nodes and
  /// the lists.
  void build(const Space& space, const Extent& extent, const ParticleRecords& records, Radii radii = Radii::same) {
    build_for_queries(space, extent, records, extent, records, radii);
  }

  /// The same, but the lists are those of the queries, which are put in curve order too.
  void build_for_queries(const Space& space, const Extent& extent, const ParticleRecords& records,
                         const Extent& query_extent, const ParticleRecords& queries, Radii radii);

  /// `build` in parts, between which a halo may be added: cell records that lie along the same curve, and follow the
  /// sorted ones. It gets no lists of its own.
  void sort(const Extent& extent, const ParticleRecords& records);
  void add_halo(const Extent& extent, const uint4* cells);
  void list_neighbors(const Space& space, const ParticleRecords& records, uint count, const ParticleRecords& queries,
                      Radii radii = Radii::same);

  /// As Builder has these two.
  const uint* curve_order(const Extent& extent, const Buffer<uint4>& cells) {
    return builder_->curve_order(extent, cells);
  }
  [[nodiscard]] std::array<uint*, 4> spare_words() const { return builder_->spare_words(); }

  /// For later builds, as SearchJob says.
  void mark_sure_lists(std::uint8_t* is_sure) { is_sure_ = is_sure; }

  /// Lists that outgrow their room are searched for twice.
  void reserve_lists(uint count, uint rows) { batches_.reserve(std::size_t(chunk_count(count)) * rows * CHUNK); }

  [[nodiscard]] const Buffer<Node>& nodes() const { return nodes_; }
  /// The root and eight for each inner node. They start at ROOT.
  [[nodiscard]] uint node_count() const { return node_count_; }
  [[nodiscard]] Lists lists() const { return {batches_.data(), first_rows_.data(), counts_.data()}; }

  struct HostLists {
    std::vector<uint4> batches;
    std::vector<uint> first_rows;
    std::vector<uint> counts;

    [[nodiscard]] ListReader reader() const { return {batches.data(), first_rows.data(), counts.data()}; }
  };
  [[nodiscard]] HostLists read_lists(uint count) const;

 private:
  void find_node_radii(uint count, const uint4* locals);

  Device& device_;
  std::unique_ptr<Builder> builder_;
  Buffer<Node> nodes_{device_};
  Buffer<uint> halo_marks_{device_};
  Buffer<uint4> halo_cells_{device_};
  Buffer<Node> halo_nodes_{device_};
  Buffer<Node> joined_nodes_{device_};
  Buffer<float> radius_maxima_{device_};
  Buffer<float> node_radii_{device_};
  Buffer<uint4> batches_{device_};
  Buffer<uint> first_rows_{device_};
  Buffer<uint> counts_{device_};
  std::uint8_t* is_sure_ = nullptr;
  uint node_count_ = 0;
  std::size_t row_count_ = 0;
};

}  // namespace octosph::tree
