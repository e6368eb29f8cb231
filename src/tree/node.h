// The linear octree on the device, from either builder.
//
// - Nodes lie in one array, in blocks of eight siblings. The root is the last node of block 0.
// - A node holds a run of consecutive particles, which its children divide, and its box of cells is around them all.
//   So a search may take any node for a leaf. The boxes of siblings may overlap.
// - From the device builder, the box is the smallest octant around the particles. So an inner node has at least two
//   children with particles, and empty space, however wide, adds no depth. A leaf holds at most LEAF_SIZE particles, or
//   any number that share one cell.
// - With a halo, the root has two children: the tree of the rank's own particles, and that of the copies after them.
// - From the host builder, the nodes are those of tree/host_tree.h, and the box is the smallest around the particles.
#ifndef OCTOSPH_TREE_NODE_H
#define OCTOSPH_TREE_NODE_H

#include "core/records.h"

BEGIN_SHARED(tree)

CONSTANT uint ROOT = 7u;
CONSTANT uint LEAF_SIZE = 16u;

struct ALIGNED Node {
  int3 low;       // The first cell.
  uint children;  // The first of eight, or 0 in a leaf.
  int3 high;      // The last cell.
  uint count;     // 0 in an empty node.
  uint first;
  uint parent;
  PADDING(unused_a);
  PADDING(unused_b);
};

// The box of cells around all particles, from whose corner octants are counted.
struct ALIGNED Extent {
  int3 low;
  uint count;  // Of particles.
  int3 high;
  PADDING(unused);
};

FUNCTION uint3 cell_within(Extent extent, uint4 cell) {
  return uint3(cell.x - uint(extent.low.x), cell.y - uint(extent.low.y), cell.z - uint(extent.low.z));
}

// For particles with a search radius each, as tree/search_job.h describes them.
PAIR_FUNCTION real radius_in(record local) { return asfloat(local.w); }
CONSTANT uint MAXIMUM_SPAN = 16u;  // See tree/radius_maxima.h.

END_SHARED

#endif
