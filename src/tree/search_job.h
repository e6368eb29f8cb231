#pragma once

#include "core/device.h"
#include "core/list_layout.h"
#include "tree/node.h"

namespace octosph {

/// Lists hold every particle nearer than SUPPORT. The margin covers rounding, so they may hold a few more.
constexpr float SEARCH_RADIUS = SUPPORT * 1.0005f;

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
