#pragma once

#include "core/device.h"
#include "core/list_layout.h"
#include "tree/node.h"

namespace octosph {

/// Lists hold every particle nearer than SUPPORT. The margin covers rounding, so they may hold a few more.
constexpr float SEARCH_RADIUS = SUPPORT * 1.0005f;

/// A chunk walks the tree as one, except where the curve jumps over empty space. Then it splits into groups, each of
/// the particles that are near the first one left.
FUNCTION bool in_group_of(int3 leader, int3 cell) {
  constexpr int GROUP_CELLS = 6;
  const int3 away = cell - leader;
  return max(abs(away.x), max(abs(away.y), abs(away.z))) <= GROUP_CELLS;
}

/// List, for each sorted particle, the others within SEARCH_RADIUS, in an order that depends on the tree alone.
struct SearchJob {
  Space space;
  uint count;
  uint row_capacity;
  const uint4* cells;
  const uint4* places;
  const Node* nodes;
  Lists lists;
};

}  // namespace octosph
