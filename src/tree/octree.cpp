#include "tree/octree.h"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <limits>

#include "octosph/error.h"
#include "tree/curve_keys.h"
#include "tree/link_nodes.h"
#include "tree/mark_nodes.h"
#include "tree/permute.h"
#include "tree/search_job.h"

namespace octosph {
namespace {

constexpr double SPARE_SHARE = 0.125;
constexpr std::size_t USUAL_ROWS_PER_CHUNK = 9;
constexpr std::uint64_t MAX_ROWS = std::numeric_limits<uint>::max() / CHUNK;

uint depth_of(const Extent& extent) {
  const int3 span = extent.high - extent.low;
  return uint(std::bit_width(uint(span.x | span.y | span.z | 1)));
}

}  // namespace

Extent extent_of(std::span<const uint4> cells) {
  Extent extent{};
  if (cells.empty()) return extent;
  extent.count = uint(cells.size());
  extent.low = extent.high = cell_in(cells.front());
  for (const uint4& cell : cells) {
    extent.low = min(extent.low, cell_in(cell));
    extent.high = max(extent.high, cell_in(cell));
  }
  return extent;
}

void Octree::sort(const Extent& extent, uint stored, std::span<Buffer<uint4>* const> records, Buffer<uint4>& spare) {
  if (extent.count == 0) return;
  for (Buffer<uint>* buffer : {&keys_, &order_, &spare_keys_, &spare_order_}) buffer->reserve(stored);
  const auto sort_by = [&](uint first_level, uint levels) {
    device_.run(CurveKeys{extent, first_level, levels, records[0]->data(), order_.data(), keys_.data()}, stored);
    device_.sort_pairs(keys_, order_, spare_keys_, spare_order_, stored, levels == 0 ? 1 : 3 * int(levels));
  };
  const uint depth = depth_of(extent);
  for (uint level = 0; level < depth; level += LEVELS_PER_KEY) sort_by(level, min(LEVELS_PER_KEY, depth - level));
  if (extent.count < stored) sort_by(depth, 0);

  for (Buffer<uint4>* buffer : records) {
    device_.run(Permute{order_.data(), buffer->data(), spare.data()}, extent.count);
    buffer->swap(spare);
  }
}

void Octree::build(const Space& space, const Extent& extent, const uint4* cells, const uint4* places) {
  build_nodes(extent, cells);
  list_neighbors(space, extent.count, cells, places);
}

void Octree::build_nodes(const Extent& extent, const uint4* cells) {
  uint* marks = keys_.data();
  device_.run(MarkNodes{extent, cells, marks}, extent.count);
  device_.exclusive_scan(marks, extent.count);
  node_count_ = 8 * (uint(std::lround(device_.take_totals().sum[0])) + 1);
  nodes_.reserve(node_count_, 2 * SPARE_SHARE);
  nodes_.clear(node_count_);
  device_.run(LinkNodes{extent, cells, marks, nodes_.data()}, extent.count);
}

void Octree::list_neighbors(const Space& space, uint count, const uint4* cells, const uint4* places) {
  row_count_ = 0;
  if (count == 0) return;
  first_rows_.reserve(chunk_count(count));
  counts_.reserve(count);
  batches_.reserve(chunk_count(count) * USUAL_ROWS_PER_CHUNK * CHUNK);
  while (true) {
    const auto capacity = uint(std::min<std::uint64_t>(batches_.capacity() / CHUNK, MAX_ROWS));
    const std::uint64_t rows = device_.find_neighbors({space, count, capacity, cells, places, nodes_.data(), lists()});
    if (rows > MAX_ROWS) {
      throw Error(fmt::format("the neighbor lists would take {:.0f} GiB, and their limit is 64 GiB",
                              double(rows) * CHUNK * sizeof(uint4) / (1 << 30)));
    }
    row_count_ = rows;
    if (rows <= capacity) return;
    batches_.reserve(rows * CHUNK, SPARE_SHARE);
  }
}

Octree::HostLists Octree::read_lists(uint count) const {
  return {batches_.read(row_count_ * CHUNK), first_rows_.read(chunk_count(count)), counts_.read(count)};
}

}  // namespace octosph
