#include "tree/device_builder.h"

#include <cmath>

#include "tree/link_nodes.h"
#include "tree/list_cells.h"
#include "tree/mark_cells.h"
#include "tree/mark_nodes.h"

namespace octosph::tree {

// The other records are permuted where the host would otherwise wait for a count with the device idle.
uint DeviceBuilder::build(const Extent& extent, const ParticleRecords& records, Buffer<Node>& nodes) {
  if (extent.count > 0) curve_.sort(extent, records.cells, records.stored, order_);
  device_.run(
      MarkCells{
          .order = order_.data(), .unsorted = records.cells.data(), .sorted = records.spare.data(), .marks = marks()},
      extent.count);
  records.cells.swap(records.spare);
  permute(records.locals, records.spare, extent.count);
  const uint occupied_count = number_marks(extent.count);

  Buffer<uint4>& occupied = records.second_spare != nullptr ? *records.second_spare : occupied_;
  occupied.reserve(occupied_count + 1, SPARE_NODE_SHARE);
  device_.run(ListCells{.extent = extent,
                        .occupied_count = occupied_count,
                        .cells = records.cells.data(),
                        .numbers = marks(),
                        .occupied = occupied.data()},
              extent.count);
  device_.run(MarkNodes{.occupied_count = occupied_count, .occupied = occupied.data(), .marks = marks()},
              occupied_count);
  for (Buffer<uint4>& buffer : records.others) permute(buffer, records.spare, extent.count);
  const uint blocks = number_marks(occupied_count) + 1;

  nodes.reserve(8 * blocks, SPARE_NODE_SHARE);
  nodes.clear(8 * blocks);
  device_.run(LinkNodes{.extent = extent,
                        .occupied_count = occupied_count,
                        .occupied = occupied.data(),
                        .numbers = marks(),
                        .nodes = nodes.data()},
              occupied_count);
  return blocks;
}

// The marks take the place of the keys. Returns how many there are.
uint DeviceBuilder::number_marks(uint count) {
  device_.timed("Scan", [&] { device_.exclusive_scan(marks(), count); });
  return uint(std::lround(device_.take_totals().sum[0]));
}

}  // namespace octosph::tree
