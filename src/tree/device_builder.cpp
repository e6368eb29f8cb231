#include "tree/device_builder.h"

#include <bit>
#include <cmath>

#include "tree/curve_keys.h"
#include "tree/link_nodes.h"
#include "tree/mark_nodes.h"
#include "tree/permute.h"

namespace octosph {
namespace {

uint depth_of(const Extent& extent) {
  const int3 span = extent.high - extent.low;
  return uint(std::bit_width(uint(span.x | span.y | span.z | 1)));
}

}  // namespace

uint DeviceBuilder::build(const Extent& extent, const ParticleRecords& records, Buffer<Node>& nodes) {
  if (extent.count > 0) sort_along_curve(extent, records);
  return link_nodes(extent, records.cells.data(), nodes);
}

void DeviceBuilder::sort_along_curve(const Extent& extent, const ParticleRecords& records) {
  const uint stored = records.stored;
  for (Buffer<uint>* buffer : {&keys_, &order_, &spare_keys_, &spare_order_}) buffer->reserve(stored);
  const auto sort_by = [&](uint first_level, uint levels) {
    device_.run(CurveKeys{extent, first_level, levels, records.cells.data(), order_.data(), keys_.data()}, stored);
    const int bits = levels == 0 ? 1 : 3 * int(levels);
    device_.timed("Sort", [&] { device_.sort_pairs(keys_, order_, spare_keys_, spare_order_, stored, bits); });
  };
  const uint depth = depth_of(extent);
  for (uint level = 0; level < depth; level += LEVELS_PER_KEY) sort_by(level, min(LEVELS_PER_KEY, depth - level));
  if (extent.count < stored) sort_by(depth, 0);

  const auto permute = [&](Buffer<uint4>& buffer) {
    device_.run(Permute{order_.data(), buffer.data(), records.spare.data()}, extent.count);
    buffer.swap(records.spare);
  };
  permute(records.cells);
  permute(records.places);
  for (Buffer<uint4>& buffer : records.others) permute(buffer);
}

uint DeviceBuilder::link_nodes(const Extent& extent, const uint4* cells, Buffer<Node>& nodes) {
  uint* marks = keys_.data();
  device_.run(MarkNodes{extent, cells, marks}, extent.count);
  device_.timed("Scan", [&] { device_.exclusive_scan(marks, extent.count); });
  const uint blocks = uint(std::lround(device_.take_totals().sum[0])) + 1;
  nodes.reserve(8 * blocks, SPARE_NODE_SHARE);
  nodes.clear(8 * blocks);
  device_.run(LinkNodes{extent, cells, marks, nodes.data()}, extent.count);
  return blocks;
}

}  // namespace octosph
