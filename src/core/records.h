// A position as the tree sorts it, in two records of 16 bytes.
//
//   cell   xyz: the cell                                         w: the particle's id
//   local  xyz: the position modulo two cells, in fixed point    w: a float that is free for the tree's user
#ifndef OCTOSPH_CORE_RECORDS_H
#define OCTOSPH_CORE_RECORDS_H

#include "core/position.h"

BEGIN_CORE

// The id of a particle that the next sort drops.
CONSTANT uint REMOVED = 0xffffffffu;

CONSTANT float LOCAL_STEPS_PER_CELL = 2147483648.0f;

PAIR_FUNCTION real3 vector_in(record bits) { return real3(asfloat(bits.x), asfloat(bits.y), asfloat(bits.z)); }

FUNCTION uint4 vector_record(float3 v, uint w) { return uint4(asuint(v.x), asuint(v.y), asuint(v.z), w); }

FUNCTION int3 cell_in(uint4 cell) { return int3(int(cell.x), int(cell.y), int(cell.z)); }

FUNCTION bool are_other_cells(uint4 a, uint4 b) { return ((a.x ^ b.x) | (a.y ^ b.y) | (a.z ^ b.z)) != 0u; }

FUNCTION uint4 cell_record(Position position, uint id) {
  return uint4(uint(position.cell.x), uint(position.cell.y), uint(position.cell.z), id);
}

FUNCTION uint local_bits(int cell, float fraction) {
  return uint(cell) << 31 | min(uint(fraction * LOCAL_STEPS_PER_CELL), 0x7fffffffu);
}

FUNCTION uint4 local_record(Position position, float value) {
  return uint4(local_bits(position.cell.x, position.fraction.x), local_bits(position.cell.y, position.fraction.y),
               local_bits(position.cell.z, position.fraction.z), asuint(value));
}

PAIR_FUNCTION real3 fraction_in(record local) {
  return real3(signed_value(local.x & 0x7fffffffu), signed_value(local.y & 0x7fffffffu),
               signed_value(local.z & 0x7fffffffu)) *
         (1.0f / LOCAL_STEPS_PER_CELL);
}

FUNCTION Position position_in(uint4 cell, uint4 local) {
  Position position;
  position.cell = cell_in(cell);
  position.fraction = fraction_in(local);
  return position;
}

PAIR_FUNCTION real3 scaled_by_axis(real3 v, float3 scale) { return real3(v.x * scale.x, v.y * scale.y, v.z * scale.z); }

PAIR_FUNCTION real3 cells_from(int3 anchor, record cell) {
  return real3(signed_value(cell.x - uint(anchor.x)), signed_value(cell.y - uint(anchor.y)),
               signed_value(cell.z - uint(anchor.z)));
}

// A particle's position from the corner of the cell `anchor`.
PAIR_FUNCTION real3 offset_from_cell(Space space, int3 anchor, record cell, record local) {
  return scaled_by_axis(cells_from(anchor, cell) + fraction_in(local), space.cell_size);
}

END_SHARED

#endif
