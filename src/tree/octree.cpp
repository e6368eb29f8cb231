#include "tree/octree.h"

#include <fmt/core.h>

#include <limits>

#include "octosph/error.h"
#include "tree/device_builder.h"
#include "tree/host_builder.h"
#include "tree/search_job.h"

namespace octosph {
namespace {

constexpr double SPARE_SHARE = 0.125;
constexpr std::uint64_t MAX_ROWS = std::numeric_limits<uint>::max() / CHUNK;

std::unique_ptr<Builder> make_builder(Device& device, TreeBuilder builder) {
  if (builder == TreeBuilder::host) return std::make_unique<HostBuilder>(device);
  return std::make_unique<DeviceBuilder>(device);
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

Octree::Octree(Device& device, TreeBuilder builder) : device_(device), builder_(make_builder(device, builder)) {}

void Octree::build(const Space& space, const Extent& extent, const ParticleRecords& records) {
  node_count_ = 8 * builder_->build(extent, records, nodes_) - ROOT;
  list_neighbors(space, extent.count, records.cells.data(), records.places.data());
}

void Octree::list_neighbors(const Space& space, uint count, const uint4* cells, const uint4* places) {
  row_count_ = 0;
  if (count == 0) return;
  first_rows_.reserve(chunk_count(count));
  counts_.reserve(std::size_t(chunk_count(count)) * CHUNK);
  batches_.reserve(std::size_t(chunk_count(count)) * device_.usual_list_rows() * CHUNK);
  while (true) {
    const auto capacity = uint(std::min<std::uint64_t>(batches_.capacity() / CHUNK, MAX_ROWS));
    const SearchJob job{space, count, capacity, cells, places, nodes_.data(), lists(), cells, places, nullptr};
    std::uint64_t rows = 0;
    device_.timed("Search", [&] { rows = device_.find_neighbors(job); });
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
  return {batches_.read(row_count_ * CHUNK), first_rows_.read(chunk_count(count)), counts_.read(std::size_t(chunk_count(count)) * CHUNK)};
}

}  // namespace octosph
