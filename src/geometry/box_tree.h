#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "core/bounds.h"

namespace octosph::geometry {

/// Finds which of many boxes overlap another.
class BoxTree {
 public:
  BoxTree() = default;

  /// `box_of(item)` gives each item's box.
  template <typename Items, typename BoxOf>
  BoxTree(const Items& items, BoxOf box_of) {
    std::vector<Node> leaves;
    leaves.reserve(items.size());
    for (const auto& item : items) leaves.push_back({box_of(item), 1, static_cast<std::uint32_t>(leaves.size())});
    nodes_.reserve(2 * leaves.size());
    if (!leaves.empty()) append(leaves);
  }

  [[nodiscard]] Box bounds() const { return nodes_.empty() ? empty_bounds() : nodes_[0].bounds; }

  /// Calls `accept(index)` for each box that `query` meets, until it returns true. Returns whether it did.
  /// A query is a Box, or a test of a box, which must pass any box around one that it passes.
  template <typename Accept, typename Query = Box>
  [[nodiscard]] bool any_of(const Query& query, Accept accept) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool is_met = meets(query, node.bounds);
      if (is_met && node.size == 1 && accept(node.box)) return true;
      at += is_met ? 1 : node.size;
    }
    return false;
  }

  template <typename Visit, typename Query = Box>
  void for_each(const Query& query, Visit visit) const {
    static_cast<void>(any_of(query, [&](std::uint32_t box) {
      visit(box);
      return false;
    }));
  }

 private:
  /// Nodes lie in depth-first order, and a leaf holds one box.
  struct Node {
    Box bounds;
    std::uint32_t size = 1;  ///< Nodes in its subtree.
    std::uint32_t box = 0;
  };

  static bool meets(const Box& query, const Box& box) { return overlaps(box, query); }
  static bool meets(const auto& test, const Box& box) { return test(box); }

  void append(std::span<Node> leaves) {
    if (leaves.size() == 1) return nodes_.push_back(leaves[0]);
    Box centers = empty_bounds();
    for (const Node& leaf : leaves) grow(centers, middle(leaf.bounds));
    const std::size_t own = nodes_.size();
    nodes_.push_back({empty_bounds(), static_cast<std::uint32_t>(2 * leaves.size() - 1), 0});

    const int axis = longest_axis(centers.max - centers.min);
    const std::size_t half = leaves.size() / 2;
    std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [axis](const Node& leaf) { return leaf.bounds.min[axis] + leaf.bounds.max[axis]; });
    for (const std::span<Node> part : {leaves.first(half), leaves.subspan(half)}) {
      const std::size_t child = nodes_.size();
      append(part);
      grow(nodes_[own].bounds, nodes_[child].bounds);
    }
  }

  std::vector<Node> nodes_;
};

}  // namespace octosph::geometry
