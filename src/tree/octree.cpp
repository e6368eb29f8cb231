#include "tree/octree.h"

#include <fmt/format.h>

#include <limits>

#include "octosph/error.h"
#include "tree/device_builder.h"
#include "tree/halo_nodes.h"
#include "tree/host_builder.h"
#include "tree/node_radii.h"
#include "tree/radius_maxima.h"
#include "tree/search_job.h"

namespace octosph::tree {
namespace {

constexpr double SPARE_SHARE = 0.125;
constexpr uint GROWING_COUNT_OVER_SPARE = 64;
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

void Octree::build_for_queries(const Space& space, const Extent& extent, const ParticleRecords& records,
                               const Extent& query_extent, const ParticleRecords& queries, Radii radii) {
  // Only the order of the queries' tree is kept.
  if (&queries.cells != &records.cells) builder_->build(query_extent, queries, nodes_);
  sort(extent, records);
  if (radii == Radii::varied) find_node_radii(extent.count, records.locals.data());
  list_neighbors(space, records, query_extent.count, queries, radii);
}

void Octree::sort(const Extent& extent, const ParticleRecords& records) {
  node_count_ = 8 * builder_->build(extent, records, nodes_) - ROOT;
}

void Octree::add_halo(const Extent& extent, const uint4* cells) {
  if (extent.count == 0) return;
  halo_marks_.reserve(extent.count, SPARE_SHARE);
  device_.run(MarkSortedCells{.cells = cells, .marks = halo_marks_.data()}, extent.count);
  const uint own_size = ROOT + node_count_;
  node_count_ += 8 * link_marked_cells(device_, extent, cells, halo_marks_.data(), halo_cells_, halo_nodes_);
  joined_nodes_.reserve(ROOT + node_count_, SPARE_SHARE);
  device_.run(
      JoinTrees{
          .first_size = own_size, .first = nodes_.data(), .second = halo_nodes_.data(), .joined = joined_nodes_.data()},
      ROOT + node_count_);
  nodes_.swap(joined_nodes_);
}

void Octree::find_node_radii(uint count, const uint4* locals) {
  radius_maxima_.reserve(count / (MAXIMUM_SPAN - 1) + 1);
  uint below_start = 0;
  uint start = 0;
  for (uint size = count / MAXIMUM_SPAN; size > 0; size /= MAXIMUM_SPAN) {
    device_.run(
        RadiusMaxima{.below_start = below_start, .start = start, .locals = locals, .pyramid = radius_maxima_.data()},
        size);
    below_start = std::exchange(start, start + size);
  }
  node_radii_.reserve(ROOT + node_count_, SPARE_SHARE);
  device_.run(NodeRadii{.particles = count,
                        .nodes = nodes_.data(),
                        .locals = locals,
                        .pyramid = radius_maxima_.data(),
                        .radii = node_radii_.data()},
              ROOT + node_count_);
}

void Octree::list_neighbors(const Space& space, const ParticleRecords& records, uint count,
                            const ParticleRecords& queries, Radii radii) {
  row_count_ = 0;
  if (count == 0) return;
  // A count that has grown once will grow again, and new memory makes a GPU wait.
  const bool grows = first_rows_.capacity() > 0 && first_rows_.capacity() < chunk_count(count);
  const uint room = grows ? count + count / GROWING_COUNT_OVER_SPARE : count;
  first_rows_.reserve(chunk_count(room));
  counts_.reserve(std::size_t(chunk_count(room)) * CHUNK);
  reserve_lists(room, device_.usual_list_rows());
  while (true) {
    const auto capacity = uint(std::min<std::uint64_t>(batches_.capacity() / CHUNK, MAX_ROWS));
    const SearchJob job{.space = space,
                        .count = count,
                        .row_capacity = capacity,
                        .cells = records.cells.data(),
                        .locals = records.locals.data(),
                        .nodes = nodes_.data(),
                        .lists = lists(),
                        .query_cells = queries.cells.data(),
                        .query_locals = queries.locals.data(),
                        .node_radii = radii == Radii::varied ? node_radii_.data() : nullptr,
                        .is_sure = is_sure_};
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
  return {batches_.read(row_count_ * CHUNK), first_rows_.read(chunk_count(count)),
          counts_.read(std::size_t(chunk_count(count)) * CHUNK)};
}

}  // namespace octosph::tree
