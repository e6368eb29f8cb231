// A sparse grid. It has a node in the middle of each cube of one spacing, in bricks of 4 x 4 x 4 near the liquid.
// A table gives each brick's number. Number 0 stands for all that are missing, and holds the values of empty space.
#pragma once

#include "render/water/basics.h"

namespace octosph::water {

constexpr int BRICK = 4;
constexpr int BRICK_NODES = BRICK * BRICK * BRICK;

INLINED int3 brick_around(float3 point) { return halved(whole_below(point), 2); }

INLINED float3 corner_of(int3 brick) { return to_float3(brick) * float(BRICK); }

/// Where a node lies in its brick.
INLINED int3 node_in_brick(uint index) { return {int(index % 4), int(index / 4 % 4), int(index / 16 % 4)}; }

struct Bricks {
  int3 low;  ///< The table's first brick, and its size.
  int3 size;
  const int* numbers;
  const int* entries;  ///< The reverse: each number's entry in the table.

  [[nodiscard]] INLINED int entry_of(int3 brick) const {
    const int3 at = brick - low;
    return (at.z * size.y + at.y) * size.x + at.x;
  }

  [[nodiscard]] INLINED int3 brick_at(int entry) const {
    return low + int3(entry % size.x, entry / size.x % size.y, entry / size.x / size.y);
  }

  [[nodiscard]] INLINED int number_of(int3 brick) const {
    const int3 at = brick - low;
    const bool listed = uint(at.x) < uint(size.x) && uint(at.y) < uint(size.y) && uint(at.z) < uint(size.z);
    return listed ? numbers[entry_of(brick)] : 0;
  }

  [[nodiscard]] INLINED int3 brick_numbered(uint number) const { return brick_at(entries[number]); }

  [[nodiscard]] INLINED int index_of(int3 node) const {
    return number_of(halved(node, 2)) * BRICK_NODES + (node.z & 3) * 16 + (node.y & 3) * 4 + (node.x & 3);
  }

  [[nodiscard]] INLINED float3 position_of(uint index) const {
    return corner_of(brick_numbered(index / BRICK_NODES)) + to_float3(node_in_brick(index)) + 0.5f;
  }

  /// Calls `visit(index, weight)` for the eight nodes around a point.
  template <class Visit>
  INLINED void around(float3 point, const Visit& visit) const {
    const int3 first = whole_below(point - 0.5f);
    const float3 share = point - 0.5f - to_float3(first);
    const bool in_one_brick = (first.x & 3) < 3 && (first.y & 3) < 3 && (first.z & 3) < 3;
    const int first_index = index_of(first);
    for (int corner = 0; corner < 8; ++corner) {
      const int3 step(corner & 1, corner >> 1 & 1, corner >> 2);
      visit(in_one_brick ? first_index + step.x + 4 * step.y + 16 * step.z : index_of(first + step),
            (step.x ? share.x : 1 - share.x) * (step.y ? share.y : 1 - share.y) * (step.z ? share.z : 1 - share.z));
    }
  }

  template <class T>
  [[nodiscard]] INLINED float sample(const T* values, float3 point) const {
    float sum = 0;
    around(point, [&](int index, float weight) { sum += weight * float(values[index]); });
    return sum;
  }
};

/// Calls `visit(brick)` for each that is within `reach` of a point along every axis.
template <class Visit>
INLINED void for_bricks_near(float3 point, float reach, const Visit& visit) {
  const int3 low = brick_around(point - reach);
  const int3 high = brick_around(point + reach);
  for (int z = low.z; z <= high.z; ++z) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int x = low.x; x <= high.x; ++x) visit(int3(x, y, z));
    }
  }
}

}  // namespace octosph::water
