#pragma once

#include <cstdint>
#include <vector>

#include "geometry/bounds.h"

namespace octosph {

/// Finds which of many boxes overlap another.
class BoxTree {
 public:
  BoxTree() = default;
  explicit BoxTree(const std::vector<Box>& boxes);

  /// Calls `accept(index)` for each box that overlaps `query`, until it returns true. Returns whether it did.
  /// A query is a Box, or anything else for which there is an `overlaps(box, query)`.
  template <typename Accept, typename Query = Box>
  [[nodiscard]] bool any_of(const Query& query, Accept accept) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      if (!overlaps(node.bounds, query)) {
        at += node.size;
        continue;
      }
      if (node.size == 1 && accept(node.box)) return true;
      ++at;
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

  /// Calls `visit(index)` for each box that passes `test(box)`, which must pass any box around one that does.
  template <typename Test, typename Visit>
  void for_each_where(Test test, Visit visit) const {
    for (std::size_t at = 0; at < nodes_.size();) {
      const Node& node = nodes_[at];
      const bool passes = test(node.bounds);
      if (passes && node.size == 1) visit(node.box);
      at += passes ? 1 : node.size;
    }
  }

 private:
  /// Nodes lie in depth-first order, and a leaf holds one box.
  struct Node {
    Box bounds;
    std::uint32_t size = 1;  ///< Nodes in its subtree.
    std::uint32_t box = 0;
  };

  void append(std::span<Node> leaves);

  std::vector<Node> nodes_;
};

}  // namespace octosph
