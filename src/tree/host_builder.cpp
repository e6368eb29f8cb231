#include "tree/host_builder.h"

#include <algorithm>

namespace octosph::tree {
namespace {

double in_cells(uint cell, uint local) { return int(cell) + double(local & 0x7fffffffu) / LOCAL_STEPS_PER_CELL; }

}  // namespace

uint HostBuilder::build(const Extent& /*extent*/, const ParticleRecords& records, Buffer<Node>& nodes) {
  device_.timed("HostTree", [&] {
    read_positions_back(records);
    tree_.build_by_insertion(points_);
    depth_first_.clear();
    nodes_.resize(ROOT + tree_.nodes().size());
    lay_out(0);
    upload_positions_and_tree(records, nodes);
  });
  order_.assign(depth_first_);
  for (Buffer<uint4>& buffer : records.others) permute(buffer, records.spare, uint(depth_first_.size()));
  return uint(nodes_.size() / 8);
}

const uint* HostBuilder::curve_order(const Extent& extent, const Buffer<uint4>& cells) {
  if (extent.count > 0) curve_.sort(extent, cells, extent.count, order_);
  spare_words_.reserve(cells.capacity());
  return order_.data();
}

void HostBuilder::read_positions_back(const ParticleRecords& records) {
  records.cells.read_into(cells_, records.stored);
  records.locals.read_into(locals_, records.stored);
  points_.clear();
  stored_at_.clear();
  for (uint i = 0; i < records.stored; ++i) {
    const uint4 cell = cells_[i];
    const uint4 local = locals_[i];
    if (cell.w == REMOVED) continue;
    points_.push_back({in_cells(cell.x, local.x), in_cells(cell.y, local.y), in_cells(cell.z, local.z)});
    stored_at_.push_back(i);
  }
}

// Gives a node and all below it their runs of particles, and the boxes of cells around those.
void HostBuilder::lay_out(uint number) {
  const HostNode& source = tree_.nodes()[number];
  Node node{};
  node.first = uint(depth_first_.size());
  node.parent = number == 0 ? 0 : ROOT + source.parent;
  node.children = source.is_leaf() ? 0 : ROOT + source.children[0];
  node.low = int3(CELL_LIMIT, CELL_LIMIT, CELL_LIMIT);
  node.high = -node.low;
  const auto include = [&](int3 low, int3 high) {
    node.low = min(node.low, low);
    node.high = max(node.high, high);
  };
  if (source.is_leaf()) {
    for (uint particle = source.particle; particle != NO_NUMBER; particle = tree_.next_in_leaf(particle)) {
      depth_first_.push_back(stored_at_[particle]);
      include(cell_in(cells_[depth_first_.back()]), cell_in(cells_[depth_first_.back()]));
    }
  } else {
    for (const uint child : source.children) {
      lay_out(child);
      if (const Node& inner = nodes_[ROOT + child]; inner.count > 0) include(inner.low, inner.high);
    }
  }
  node.count = uint(depth_first_.size()) - node.first;
  if (node.count == 0) node.low = node.high = int3(0, 0, 0);
  nodes_[ROOT + number] = node;
}

void HostBuilder::upload_positions_and_tree(const ParticleRecords& records, Buffer<Node>& nodes) {
  const auto upload_in_order = [&](const std::vector<uint4>& from, Buffer<uint4>& to) {
    ordered_.resize(depth_first_.size());
    std::ranges::transform(depth_first_, ordered_.begin(), [&](uint index) { return from[index]; });
    to.assign(ordered_);
  };
  upload_in_order(cells_, records.cells);
  upload_in_order(locals_, records.locals);
  nodes.reserve(nodes_.size(), SPARE_NODE_SHARE);
  nodes.assign(nodes_);
}

}  // namespace octosph::tree
