// Adds an absorber's drag on the liquid's velocity against the current, and sums the velocities from which that
// follows.
#pragma once

#include "sph/particles/step.h"

BEGIN_SHARED(sph)

// After the three parts of the level velocity, each times the particle's weight.
CONSTANT int DAMPED_WEIGHT_SUM = 3;

// As DampedZone has it. An offset from the corner times `per_column` and `per_row` gives the place in the grid.
struct ALIGNED DampedGrid {
  int3 cell;
  uint columns;
  float3 fraction;
  uint rows;
  float3 per_column;
  float horizontal_rate;
  float3 per_row;
  float vertical_rate;
  float3 up;
  float height;
};

PASS(DampWaves)
  Space space;
  DampedGrid grid;
  float3 current;
  float most_rate;
  READS(float) shares;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Velocity) velocities;
  READS(WallTerms) wall_terms;
  WRITES(Force) forces;
  REDUCES(4, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    Position corner;
    corner.cell = grid.cell;
    corner.fraction = grid.fraction;
    float3 offset = separation(space, position_of(gather(cells, i), gather(locals, i)), corner);
    float column = dot(offset, grid.per_column);
    float row = dot(offset, grid.per_row);
    float above = dot(offset, grid.up);
    if (min(column, min(row, above)) < 0.0f) return;
    if (column >= float(grid.columns) || row >= float(grid.rows) || above > grid.height) return;

    float share = shares[uint(column) + grid.columns * uint(row)];
    float mass = 1.0f / gather(wall_terms, i).inverse_mass;
    float3 velocity = gather(velocities, i).value;
    float3 rising = dot(velocity, grid.up) * grid.up;
    float3 level = velocity - rising;
    forces[i].value -= (mass * min(share * grid.horizontal_rate, most_rate)) * (level - current) +
                       (mass * min(share * grid.vertical_rate, most_rate)) * rising;
    reduce_vector(reduction, (mass * share) * level);
    reduction.sum[DAMPED_WEIGHT_SUM] = mass * share;
  }
END_PASS

END_SHARED
