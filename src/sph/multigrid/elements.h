// The grids that precondition the pressure solve: nested levels of trilinear finite elements.
//
// - An element is an octant of the tree that holds liquid. Those of the first level are two cells wide.
// - A level lies in the order of the tree's curve, so an element's particles, or its children, are consecutive.
// - Each element keeps the values at its own eight corners, so nodes need no numbers. A solution has the same value in
//   all elements around a node. A right side is in parts, whose sum is the node's.
// - The first level's matrices are sums over the particles, and each coarser one is the Galerkin product of the last.
#ifndef OCTOSPH_SPH_MULTIGRID_ELEMENTS_H
#define OCTOSPH_SPH_MULTIGRID_ELEMENTS_H

#include "sph/particles/records.h"

BEGIN_SHARED(sph)

CONSTANT uint CORNERS = 8u;
CONSTANT uint FACE_CORNERS = 4u;
CONSTANT uint NEIGHBORHOOD = 27u;  // An element and those around it, with x running fastest.
CONSTANT uint NO_ELEMENT = 0xffffffffu;

// One particle's row of the pressure equations. Each solve starts from the exact residual, so the rounding of the
// diagonal does not add up.
struct Row {
  float residual;
  uint conductance_and_leak;  // The parts of the diagonal from the pairs and from the air, for a mass of 1.
};

FUNCTION Row row_of_pressure(float residual, float conductance, float leak) {
  Row row = {residual, short_float(conductance) << 16 | short_float(leak)};
  return row;
}

FUNCTION float conductance_in(Row row) { return upper_float_in(row.conductance_and_leak); }

FUNCTION float leak_in(Row row) { return lower_float_in(row.conductance_and_leak); }

// The grids leave spray to Jacobi's method, since its pressure is not smooth.
FUNCTION float share_on_grid(Row row) { return saturate(1.0f - 0.25f * leak_in(row)); }

struct Element {
  uint3 at;    // In widths, from the corner of the liquid's extent.
  uint first;  // Of its children, or of its places in the order of the particles.
  uint end;
  uint parent;
  uint leaf;  // The first element of the first level that lies in it.
};

struct ALIGNED Corners {
  float at[CORNERS];  // With x in the lowest bit.
};

// A matrix between the corners. An entry depends only on how many of its two corners are far along each axis.
struct ALIGNED Stiffness {
  float at[NEIGHBORHOOD];
  PADDING(unused);
};

struct ALIGNED LevelShape {
  int3 low;     // The first cell.
  uint level;   // An element is 2^level cells wide.
  int3 period;  // In cells, and 0 on an axis around which the liquid does not reach.
  uint has_order;
};

// 1 if it is one element thick along z, as in a plane.
FUNCTION uint is_flat_level(LevelShape shape) { return shape.period.z == 2 ? 1u : 0u; }

FUNCTION uint3 corner_of(uint corner) { return uint3(corner & 1u, corner >> 1 & 1u, corner >> 2); }

FUNCTION uint index_of_three(uint3 digits) { return digits.x + 3u * digits.y + 9u * digits.z; }

FUNCTION uint entry_of(uint a, uint b) { return index_of_three(corner_of(a) + corner_of(b)); }

FUNCTION bool is_same_place(uint3 a, uint3 b) { return ((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z)) == 0u; }

FUNCTION uint3 halved(uint3 at, uint times) { return uint3(at.x >> times, at.y >> times, at.z >> times); }

FUNCTION uint3 place_of_cell(LevelShape shape, Cell cell) {
  return halved(
      uint3(uint(cell.index.x - shape.low.x), uint(cell.index.y - shape.low.y), uint(cell.index.z - shape.low.z)), 1u);
}

// To an entry of a neighborhood, along each axis: 0 for back, 1 for no move, and 2 for on.
FUNCTION uint3 way_of_entry(uint entry) { return uint3(entry % 3u, entry / 3u % 3u, entry / 9u % 3u); }

FUNCTION bool is_way_on(LevelShape shape, uint3 way) { return is_flat_level(shape) == 0u || way.z == 1u; }

FUNCTION uint beside(uint at, uint way, uint level, int period) {
  if (period == 0) return at + way - 1u;
  uint count = ((uint(period) - 1u) >> level) + 1u;
  return (at + count + way - 1u) % count;
}

FUNCTION uint3 place_beside(LevelShape shape, uint3 at, uint3 way) {
  return uint3(beside(at.x, way.x, shape.level, shape.period.x), beside(at.y, way.y, shape.level, shape.period.y),
               beside(at.z, way.z, shape.level, shape.period.z));
}

FUNCTION float between(float low, float high, float t) { return low + t * (high - low); }

FUNCTION float value_on_face(Corners values, uint first, float x, float y) {
  return between(between(values.at[first], values.at[first + 1u], x),
                 between(values.at[first + 2u], values.at[first + 3u], x), y);
}

// At a point that is given in shares of the element's width.
FUNCTION float value_at(Corners values, float3 t) {
  return between(value_on_face(values, 0u, t.x, t.y), value_on_face(values, 4u, t.x, t.y), t.z);
}

FUNCTION void add_on_edge(INOUT(Corners) sums, uint first, float x, float value) {
  sums.at[first] += value - x * value;
  sums.at[first + 1u] += x * value;
}

FUNCTION void add_on_face(INOUT(Corners) sums, uint first, float x, float y, float value) {
  add_on_edge(sums, first, x, value - y * value);
  add_on_edge(sums, first + 2u, x, y * value);
}

// The transpose of that.
FUNCTION void add_at(INOUT(Corners) sums, float3 t, float value) {
  add_on_face(sums, 0u, t.x, t.y, value - t.z * value);
  add_on_face(sums, 4u, t.x, t.y, t.z * value);
}

// An element that spans a whole period is its own neighbor, and nothing varies along it.
FUNCTION float share_along(uint local, int low, int period) {
  return period == 2 ? 0.5f : float((local - (uint(low) << 31)) >> 8) * (1.0f / 16777216.0f);
}

// Where a particle lies in its element of the first level.
FUNCTION float3 shares_of(LevelShape shape, Local local) {
  return float3(share_along(local.at.x, shape.low.x, shape.period.x),
                share_along(local.at.y, shape.low.y, shape.period.y),
                share_along(local.at.z, shape.low.z, shape.period.z));
}

// The change of those shares over a spacing.
FUNCTION float3 shares_per_spacing(Space space, LevelShape shape) {
  return float3(shape.period.x == 2 ? 0.0f : 0.5f, shape.period.y == 2 ? 0.0f : 0.5f,
                shape.period.z == 2 ? 0.0f : 0.5f) /
         space.cell_size;
}

// Where a child's near or far side lies in its parent. The last element of a period may be cut short.
FUNCTION float share_in_parent(uint at, uint side, uint level, int period) {
  if (period == 0) return 0.5f * float((at & 1u) + side);
  uint start = at >> 1 << 1 << level;
  uint width = min(2u << level, uint(period) - start);
  return width == uint(period) ? 0.5f : float(min(((at & 1u) + side) << level, width)) / float(width);
}

FUNCTION float3 side_in_parent(LevelShape shape, uint3 at, uint side) {
  return float3(share_in_parent(at.x, side, shape.level, shape.period.x),
                share_in_parent(at.y, side, shape.level, shape.period.y),
                share_in_parent(at.z, side, shape.level, shape.period.z));
}

FUNCTION float3 corner_between(float3 low, float3 high, uint corner) {
  return float3((corner & 1u) != 0u ? high.x : low.x, (corner & 2u) != 0u ? high.y : low.y,
                (corner & 4u) != 0u ? high.z : low.z);
}

// The element around one of an element's corners that has that node as its own corner `other`.
FUNCTION uint element_around(READS(uint) neighbors, uint element, uint corner, uint other) {
  return neighbors[element * NEIGHBORHOOD + index_of_three(corner_of(corner) + corner_of(CORNERS - 1u - other))];
}

// Nothing varies along z on a flat level, so each node is a corner of both faces, in the four elements around it.
FUNCTION Corners sums_at_flat_nodes(READS(uint) neighbors, READS(Corners) parts, uint element, Team team) {
  Corners sums = ZERO(Corners);
  for (uint other = team.member; other < FACE_CORNERS; other += team.size) {
    for (uint corner = 0u; corner < FACE_CORNERS; corner++) {
      uint around = element_around(neighbors, element, corner, other);
      uint read = around == NO_ELEMENT ? element : around;
      float value = parts[read].at[other] + parts[read].at[other + FACE_CORNERS];
      sums.at[corner] += around == NO_ELEMENT ? 0.0f : value;
      sums.at[corner + FACE_CORNERS] = sums.at[corner];
    }
  }
  return sums;
}

// The sums of the parts of an element's nodes. Each element around a node adds them in the same order.
FUNCTION Corners sums_at_nodes(uint is_flat, READS(uint) neighbors, READS(Corners) parts, uint element, Team team) {
  if (is_flat != 0u) return sums_at_flat_nodes(neighbors, parts, element, team);
  Corners sums = ZERO(Corners);
  for (uint other = team.member; other < CORNERS; other += team.size) {
    for (uint corner = 0u; corner < CORNERS; corner++) {
      uint around = element_around(neighbors, element, corner, other);
      float value = parts[around == NO_ELEMENT ? element : around].at[other];
      sums.at[corner] += around == NO_ELEMENT ? 0.0f : value;
    }
  }
  return sums;
}

// The sum of the magnitudes in each row.
FUNCTION Corners magnitudes_of(Stiffness stiffness) {
  Corners sums = ZERO(Corners);
  for (uint a = 0u; a < CORNERS; a++) {
    for (uint b = 0u; b < CORNERS; b++) sums.at[a] += abs(stiffness.at[entry_of(a, b)]);
  }
  return sums;
}

FUNCTION Corners residual_of(Stiffness stiffness, Corners right_side, Corners solution) {
  for (uint a = 0u; a < CORNERS; a++) {
    for (uint b = 0u; b < CORNERS; b++) right_side.at[a] -= stiffness.at[entry_of(a, b)] * solution.at[b];
  }
  return right_side;
}

// The particle at a place in the order of the curve.
FUNCTION uint particle_at(LevelShape shape, READS(uint) order, uint place) {
  if (shape.has_order == 0u) return place;
  return order[place];
}

END_SHARED

#endif
