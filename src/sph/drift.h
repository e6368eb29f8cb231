// Moves the particles. Each stride is shorter than the distance to the nearest wall, so none can cross one, however
// thin it is or fast they are.
#ifndef OCTOSPH_SPH_DRIFT_H
#define OCTOSPH_SPH_DRIFT_H

#include "sph/state.h"
#include "sph/wall_contacts.h"

BEGIN_SHARED

// Slots of Drift's tallies. Three peaks from HIGH_CELL_PEAK give the last cell, and three from LOW_CELL_PEAK the
// first, negated.
CONSTANT int REMOVED_SUM = 0;
CONSTANT int HIGH_CELL_PEAK = 0;
CONSTANT int LOW_CELL_PEAK = 3;
CONSTANT int SPEED_PEAK = 6;

// A move beyond this could overflow a cell number, and means that the run has blown up.
CONSTANT float LONGEST_MOVE = 1e8f;

// What is left of a move after this many strides is dropped.
CONSTANT uint MAX_STRIDES = 24u;

// Liquid that leaves this box is removed.
struct ALIGNED Bounds {
  int3 low_cell;
  uint unused_a;
  float3 low_fraction;
  uint unused_b;
  int3 high_cell;
  uint unused_c;
  float3 high_fraction;
  uint unused_d;
};

FUNCTION bool within(Bounds bounds, Position position) {
  float3 above_low = to_float3(position.cell - bounds.low_cell) + (position.fraction - bounds.low_fraction);
  float3 below_high = to_float3(bounds.high_cell - position.cell) + (bounds.high_fraction - position.fraction);
  float3 margin = min(above_low, below_high);
  return min(margin.x, min(margin.y, margin.z)) >= 0.0f;
}

FUNCTION float3 without_approach(float3 v, float3 normal) { return v - min(dot(v, normal), 0.0f) * normal; }

FUNCTION float3 no_longer_than(float3 v, float limit) { return v * min(1.0f, limit / max(length(v), 1e-30f)); }

PASS(Drift)
  Space space;
  Step timing;
  Bounds bounds;
  READS(uint4) solids;
  READS(uint4) trials;
  READS(Equation) equations;
  READS(uint4) cells;
  READS(uint4) places;
  WRITES(uint4) moved_cells;
  WRITES(uint4) moved_places;
  WRITES(uint4) velocities;
  WRITES(uint4) details;
  TALLIES(1, 7)

  FUNCTION void sweep(INOUT(Position) position, INOUT(float3) velocity, INOUT(float) clearance, float3 remaining) {
    ROLLED for (uint count = 0u; count < MAX_STRIDES; count++) {
      float3 stride = remaining;
      remaining = float3(0.0f, 0.0f, 0.0f);
      if (length(stride) > clearance - STANDOFF) {
        WallPoint wall = nearest_wall(solids, space, position, 2.0f * length(stride) + SUPPORT);
        clearance = wall.gap;
        // The least stride frees a particle that starts on a wall.
        float safe = max(0.8f * wall.gap, 1e-4f);
        float3 whole = stride;
        stride = no_longer_than(whole, safe);
        remaining = whole - stride;
        float too_near = STANDOFF - wall.gap - dot(stride, wall.normal);
        if (too_near > 0.0f) {
          stride = no_longer_than(stride + too_near * wall.normal, safe);
          remaining = without_approach(remaining, wall.normal);
          velocity = without_approach(velocity, wall.normal);
        }
      }
      position = moved(space, position, stride);
      clearance -= length(stride);
      if (dot(remaining, remaining) == 0.0f) break;
    }
  }

  FUNCTION void run(uint i, TALLY tally) {
    uint4 cell = cells[i];
    uint4 detail = details[i];
    uint4 last_velocity = velocities[i];
    Position position = position_in(cell, places[i]);
    float3 velocity = velocity_after_share(timing, last_velocity, gather(trials, i));
    float3 move = (timing.share * timing.dt) * velocity;

    // Without its sign bit a NaN is the highest peak of all, which stops the run.
    tally.peak[SPEED_PEAK] = asint(length(velocity)) & 0x7fffffff;
    if (!(length(move) < LONGEST_MOVE)) move = float3(0.0f, 0.0f, 0.0f);

    float clearance = clearance_in(detail);
    sweep(position, velocity, clearance, move);
    bool stays = within(bounds, position);
    moved_cells[i] = cell_record(position, stays ? cell.w : REMOVED);
    moved_places[i] = place_record(position, equations[i].pressure);
    details[i] = with_clearance(detail, clearance);
    if (timing.phase != SETTLING) velocities[i] = vector_record(velocity, last_velocity.w);

    if (!stays) {
      tally.sum[REMOVED_SUM] = 1.0f;
      return;
    }
    tally.peak[HIGH_CELL_PEAK] = position.cell.x;
    tally.peak[HIGH_CELL_PEAK + 1] = position.cell.y;
    tally.peak[HIGH_CELL_PEAK + 2] = position.cell.z;
    tally.peak[LOW_CELL_PEAK] = -position.cell.x;
    tally.peak[LOW_CELL_PEAK + 1] = -position.cell.y;
    tally.peak[LOW_CELL_PEAK + 2] = -position.cell.z;
  }
END_PASS

END_SHARED

#endif
