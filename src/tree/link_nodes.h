// Writes all levels of the tree at once: every node but a first child is written by its first particle.
#ifndef OCTOSPH_TREE_LINK_NODES_H
#define OCTOSPH_TREE_LINK_NODES_H

#include "tree/runs.h"

BEGIN_SHARED

PASS(LinkNodes)
  Extent extent;
  READS(uint4) cells;
  READS(uint) numbers;  // The scanned marks.
  WRITES(Node) nodes;   // Cleared.
  TALLIES(0, 0)

  FUNCTION uint first_child(uint start, uint level) {
    return 8u * (numbers[run_end(cells, extent, start, level - 1u)] + 1u);
  }

  FUNCTION int last_cell(uint corner, uint inner_bits, int low, int high) {
    return low + int(min(corner | inner_bits, uint(high - low)));
  }

  // Another thread writes this node's `parent`, so the fields are stored one by one.
  FUNCTION void write_node(uint index, uint start, uint end) {
    uint level = common_level(cells, extent, start, end - 1u);
    uint inner_bits = (1u << level) - 1u;
    uint3 at = cell_within(extent, gather(cells, start));
    nodes[index].low = extent.low + int3(int(at.x & ~inner_bits), int(at.y & ~inner_bits), int(at.z & ~inner_bits));
    nodes[index].high = int3(last_cell(at.x, inner_bits, extent.low.x, extent.high.x),
                             last_cell(at.y, inner_bits, extent.low.y, extent.high.y),
                             last_cell(at.z, inner_bits, extent.low.z, extent.high.z));
    nodes[index].first = start;
    nodes[index].count = end - start;
    if (level == 0u || end - start <= LEAF_SIZE) return;
    uint children = first_child(start, level);
    nodes[index].children = children;
    for (uint child = 0u; child < 8u; child++) nodes[children + child].parent = index;
  }

  FUNCTION uint octant_of(uint particle, uint level) {
    uint3 at = cell_within(extent, gather(cells, particle));
    return (at.x >> level & 1u) << 2 | (at.y >> level & 1u) << 1 | (at.z >> level & 1u);
  }

  FUNCTION void run(uint i, TALLY tally) {
    if (i == 0u) {
      write_node(ROOT, 0u, extent.count);
      return;
    }
    uint level = common_level(cells, extent, i - 1u, i);
    if (level == 0u) return;
    uint start = run_start(cells, extent, i, level);
    if (!overfills_leaf(cells, extent, start, level)) return;
    uint siblings = first_child(start, level);
    write_node(siblings + octant_of(i, level - 1u), i, run_end(cells, extent, i, level - 1u));
    if (common_level(cells, extent, start, i - 1u) < level)
      write_node(siblings + octant_of(start, level - 1u), start, i);
  }
END_PASS

END_SHARED

#endif
