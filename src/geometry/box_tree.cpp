#include "geometry/box_tree.h"

#include <algorithm>

namespace octosph {

BoxTree::BoxTree(const std::vector<Box>& boxes) {
  if (boxes.empty()) return;
  std::vector<Node> leaves(boxes.size());
  for (std::uint32_t box = 0; box < boxes.size(); ++box) leaves[box] = {boxes[box], 1, box};
  nodes_.reserve(2 * leaves.size());
  append(leaves);
}

void BoxTree::append(std::span<Node> leaves) {
  if (leaves.size() == 1) {
    nodes_.push_back(leaves[0]);
    return;
  }
  Box bounds = empty_bounds();
  Box centers = empty_bounds();
  for (const Node& leaf : leaves) {
    grow(bounds, leaf.bounds);
    grow(centers, middle(leaf.bounds));
  }
  nodes_.push_back({bounds, static_cast<std::uint32_t>(2 * leaves.size() - 1), 0});

  const int axis = longest_axis(centers.max - centers.min);
  const std::size_t half = leaves.size() / 2;
  std::nth_element(leaves.begin(), leaves.begin() + static_cast<std::ptrdiff_t>(half), leaves.end(),
                   [axis](const Node& a, const Node& b) {
                     return a.bounds.min[axis] + a.bounds.max[axis] < b.bounds.min[axis] + b.bounds.max[axis];
                   });
  append(leaves.first(half));
  append(leaves.subspan(half));
}

}  // namespace octosph
