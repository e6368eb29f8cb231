// Reads the nodes of tree/node.h off cell records that lie along the curve.
#pragma once

#include <functional>

#include "core/device.h"
#include "tree/node.h"

namespace octosph::tree {

constexpr double SPARE_NODE_SHARE = 0.125;

/// The last pass has marked the first record of each cell, and summed the marks. They and `occupied` are used up.
/// `meanwhile` runs where the host would otherwise wait with the device idle. Returns how many blocks of eight there
/// are.
uint link_marked_cells(Device& device, const Extent& extent, const uint4* cells, uint* marks, Buffer<uint4>& occupied,
                       Buffer<Node>& nodes, const std::function<void()>& meanwhile = {});

}  // namespace octosph::tree
