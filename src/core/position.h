// Where a particle is, with the same precision everywhere: a whole cell and a fraction of one.
// Lengths in shared code are in particle spacings.
#ifndef OCTOSPH_CORE_POSITION_H
#define OCTOSPH_CORE_POSITION_H

#include "core/shared.h"

BEGIN_CORE

// Two particles interact up to this distance.
CONSTANT float SUPPORT = 2.0f;

// Cell numbers stay under this in size, so that their differences fit an int.
CONSTANT int CELL_LIMIT = 1073741824;

struct ALIGNED Space {
  float3 cell_size;
  uint periodic;  // Whether any axis is.
  int3 period;    // In cells, and even; 0 on an open axis. A periodic axis holds cells 0 to period - 1.
  float planar;   // 1 if all particles lie at z = 0, and otherwise 0.
};

struct Position {
  int3 cell;
  float3 fraction;  // From 0 to 1.
};

// The vector from b to a, not folded across periodic axes.
FUNCTION float3 separation(Space space, Position a, Position b) {
  return (to_float3(a.cell - b.cell) + (a.fraction - b.fraction)) * space.cell_size;
}

FUNCTION int wrap_cell(int cell, int period) {
  if (period == 0 || (cell >= 0 && cell < period)) return cell;
  return cell >= 0 ? int(uint(cell) % uint(period)) : period - 1 - int(uint(-1 - cell) % uint(period));
}

FUNCTION Position moved(Space space, Position from, float3 offset) {
  float3 fraction = from.fraction + offset / space.cell_size;
  float3 whole = floor(fraction);
  int3 cell = from.cell + to_int3(whole);
  Position to;
  to.cell =
      int3(wrap_cell(cell.x, space.period.x), wrap_cell(cell.y, space.period.y), wrap_cell(cell.z, space.period.z));
  to.fraction = fraction - whole;
  return to;
}

// A search tries each image of its point. Image 0 is the point itself.
FUNCTION uint image_count(Space space) {
  return (space.period.x != 0 ? 3u : 1u) * (space.period.y != 0 ? 3u : 1u) * (space.period.z != 0 ? 3u : 1u);
}

FUNCTION int take_image_shift(INOUT(uint) image, int period) {
  if (period == 0) return 0;
  uint digit = image % 3u;
  image = image / 3u;
  return digit == 0u ? 0 : digit == 1u ? period : -period;
}

// What to add to a cell to reach that image of it.
FUNCTION int3 image_shift(Space space, uint image) {
  int x = take_image_shift(image, space.period.x);
  int y = take_image_shift(image, space.period.y);
  int z = take_image_shift(image, space.period.z);
  return int3(x, y, z);
}

// The squared distance from a box around `anchor`'s corner to the cells from low to high, inclusive.
FUNCTION float squared_gap_to_cells(Space space, int3 anchor, float3 box_low, float3 box_high, int3 low, int3 high) {
  float3 below = to_float3(low - anchor) * space.cell_size - box_high;
  float3 above = box_low - (to_float3(high - anchor) + 1.0f) * space.cell_size;
  float3 gap = max(max(below, above), float3(0.0f, 0.0f, 0.0f));
  return dot(gap, gap);
}

END_SHARED

#endif
