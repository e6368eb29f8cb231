#include "tree/device_builder.h"

#include "tree/mark_cells.h"

namespace octosph::tree {

// The marks take the place of the keys.
uint DeviceBuilder::build(const Extent& extent, const ParticleRecords& records, Buffer<Node>& nodes) {
  if (extent.count > 0) curve_.sort(extent, records.cells, records.stored, order_);
  device_.run(
      MarkCells{
          .order = order_.data(), .unsorted = records.cells.data(), .sorted = records.spare.data(), .marks = marks()},
      extent.count);
  records.cells.swap(records.spare);
  permute(records.locals, records.spare, extent.count);
  Buffer<uint4>& occupied = records.second_spare != nullptr ? *records.second_spare : occupied_;
  return link_marked_cells(device_, extent, records.cells.data(), marks(), occupied, nodes, [&] {
    for (Buffer<uint4>& buffer : records.others) permute(buffer, records.spare, extent.count);
  });
}

}  // namespace octosph::tree
