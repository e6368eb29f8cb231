// The passes that give a halo its nodes.
#pragma once

#include "core/records.h"
#include "tree/node.h"

namespace octosph::tree {

// As MarkCells, for records that are in order.
NATIVE_PASS(MarkSortedCells)
  const uint4* cells;
  uint* marks;
  REDUCES(1, 0)

  FUNCTION void run(uint i, REDUCTION reduction) const {
    marks[i] = i == 0 || are_other_cells(cells[i], cells[i - 1]) ? 1 : 0;
    reduction.sum[0] = float(marks[i]);
  }
END_PASS

// Puts two trees under a new root. The second's first block has only its root, so it takes the first's root too.
NATIVE_PASS(JoinTrees)
  uint first_size;  // In nodes.
  const Node* first;
  const Node* second;
  Node* joined;
  REDUCES(0, 0)

  [[nodiscard]] FUNCTION Node root() const {
    const Node& own = first[ROOT].count > 0 ? first[ROOT] : second[ROOT];
    Node both{};
    both.low = min(own.low, second[ROOT].low);
    both.high = max(own.high, second[ROOT].high);
    both.count = first[ROOT].count + second[ROOT].count;
    both.children = first_size;
    return both;
  }

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    Node node;
    if (i == ROOT) {
      node = root();
    } else if (i <= first_size) {
      node = first[i == first_size ? ROOT : i];
      if (node.parent == ROOT) node.parent = first_size;
    } else {
      node = second[i - first_size];
      node.first += first[ROOT].count;
      node.parent += first_size;
      if (node.children != 0) node.children += first_size;
    }
    if (i / 8 == first_size / 8) node.parent = ROOT;
    joined[i] = node;
  }
END_PASS

}  // namespace octosph::tree
