// Shader model 5 has no wave operations, so each particle walks the tree by itself.
#ifndef OCTOSPH_BACKEND_D3D11_LIST_NEIGHBORS_H
#define OCTOSPH_BACKEND_D3D11_LIST_NEIGHBORS_H

#include "core/list_layout.h"
#include "tree/walk.h"

BEGIN_SHARED

PASS(ListNeighbors)
  Space space;
  float radius;
  uint even_rows;  // The rows of every chunk, past which a list is only counted. With 0, `first_rows` is given.
  READS(Node) nodes;
  READS(uint4) cells;
  READS(uint4) places;
  WRITES(uint) first_rows;
  WRITES(uint) counts;
  WRITES(uint4) batches;
  TALLIES(0, 1)  // The longest list.

  struct List {
    uint4 four;
    uint count;
    uint first;
  };

  FUNCTION void append(INOUT(List) list, uint j) {
    list.four = uint4(list.four.y, list.four.z, list.four.w, j);
    uint batch = list.count / 4u;
    list.count++;
    if (list.count % 4u == 0u && (even_rows == 0u || batch < even_rows))
      batches[list.first + batch * CHUNK] = list.four;
  }

  FUNCTION void walk_tree_depth_first(uint i, INOUT(List) list) {
    Walk walk = walk_around(space, position_in(gather(cells, i), gather(places, i)), radius);
    while (next_leaf(nodes, space, walk)) {
      uint first = nodes[walk.index].first;
      uint end = first + nodes[walk.index].count;
      for (uint j = first; j < end; j++) {
        float3 offset = offset_to_visited(space, walk, gather(cells, j), gather(places, j));
        if (j != i && dot(offset, offset) < radius * radius) append(list, j);
      }
    }
  }

  FUNCTION void run(uint i, TALLY tally) {
    uint first_row = i / CHUNK * even_rows;
    if (even_rows == 0u) {
      first_row = first_rows[i / CHUNK];
    } else if (i % CHUNK == 0u) {
      first_rows[i / CHUNK] = first_row;
    }
    List list = ZERO(List);
    list.first = first_row * CHUNK + i % CHUNK;
    walk_tree_depth_first(i, list);
    counts[i] = list.count;
    tally.peak[0] = int(list.count);
    while (list.count % 4u != 0u) append(list, i);
  }
END_PASS

END_SHARED

#endif
