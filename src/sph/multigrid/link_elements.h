// Finds each element's neighbors among the children of its parent's. It runs for each entry of each neighborhood.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

PASS(LinkElements)
  LevelShape shape;
  uint top_count;  // The number of elements on the top level, which have no parents, and otherwise 0.
  READS(Element) elements;
  READS(Element) parents;
  READS(uint) parent_neighbors;
  WRITES(uint) neighbors;
  REDUCES(0, 0)
  SCHEDULE(BATCHED)

  FUNCTION uint way_of_parent(uint at, uint there, uint way) {
    return there == at + way - 1u && there >> 1 == at >> 1 ? 1u : way;
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    Element own = elements[i / NEIGHBORHOOD];
    uint3 way = way_of_entry(i);
    if (!is_way_on(shape, way)) return;
    uint3 there = place_beside(shape, own.at, way);
    uint first = 0u;
    uint end = top_count;
    if (top_count == 0u) {
      uint3 upper = uint3(way_of_parent(own.at.x, there.x, way.x), way_of_parent(own.at.y, there.y, way.y),
                          way_of_parent(own.at.z, there.z, way.z));
      uint parent = parent_neighbors[own.parent * NEIGHBORHOOD + index_of_three(upper)];
      if (parent != NO_ELEMENT) {
        first = parents[parent].first;
        end = parents[parent].end;
      }
    }
    uint found = NO_ELEMENT;
    for (uint other = first; other < end; other++) {
      if (is_same_place(elements[other].at, there)) found = other;
    }
    neighbors[i] = found;
  }
END_PASS

END_SHARED
