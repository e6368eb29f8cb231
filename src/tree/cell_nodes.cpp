#include "tree/cell_nodes.h"

#include <cmath>

#include "tree/link_nodes.h"
#include "tree/list_cells.h"
#include "tree/mark_nodes.h"

namespace octosph::tree {
namespace {

// Returns how many there are.
uint number_marks(Device& device, uint* marks, uint count) {
  device.timed("Scan", [&] { device.exclusive_scan(marks, count); });
  return uint(std::lround(device.take_totals().sum[0]));
}

}  // namespace

uint link_marked_cells(Device& device, const Extent& extent, const uint4* cells, uint* marks, Buffer<uint4>& occupied,
                       Buffer<Node>& nodes, const std::function<void()>& meanwhile) {
  const uint occupied_count = number_marks(device, marks, extent.count);
  occupied.reserve(occupied_count + 1, SPARE_NODE_SHARE);
  device.run(ListCells{.extent = extent,
                       .occupied_count = occupied_count,
                       .cells = cells,
                       .numbers = marks,
                       .occupied = occupied.data()},
             extent.count);
  device.run(MarkNodes{.occupied_count = occupied_count, .occupied = occupied.data(), .marks = marks}, occupied_count);
  if (meanwhile) meanwhile();
  const uint blocks = number_marks(device, marks, occupied_count) + 1;

  nodes.reserve(8 * blocks, SPARE_NODE_SHARE);
  nodes.clear(8 * blocks);
  device.run(LinkNodes{.extent = extent,
                       .occupied_count = occupied_count,
                       .occupied = occupied.data(),
                       .numbers = marks,
                       .nodes = nodes.data()},
             occupied_count);
  return blocks;
}

}  // namespace octosph::tree
