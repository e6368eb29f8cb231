// Neighbor lists are stored by chunk of 32 consecutive particles. A chunk owns as many rows as its longest list needs.
// A row holds one batch of four indices for each of the 32, so that a warp or a CPU vector reads it in one sweep.
// Spare entries name the particle itself, and every pair term is zero at no distance.
#ifndef OCTOSPH_CORE_LIST_LAYOUT_H
#define OCTOSPH_CORE_LIST_LAYOUT_H

#include "core/shared.h"

BEGIN_SHARED

CONSTANT uint CHUNK = 32u;
CONSTANT int GROUP_CELLS = 6;

FUNCTION uint chunk_count(uint particles) { return (particles + CHUNK - 1u) / CHUNK; }

FUNCTION uint batch_count(uint neighbors) { return (neighbors + 3u) / 4u; }

// Where a particle's first batch lies. Each later one is CHUNK further on.
FUNCTION uint first_batch(READS(uint) first_rows, uint particle) {
  return first_rows[particle / CHUNK] * CHUNK + particle % CHUNK;
}

// A chunk walks the tree as one, except where the curve jumps over empty space. Then it splits into groups, each of
// the particles whose cells are near the first one left.
FUNCTION bool in_group_of(int3 leader, int3 cell) {
  int3 away = cell - leader;
  return max(abs(away.x), max(abs(away.y), abs(away.z))) <= GROUP_CELLS;
}

END_SHARED

#endif
