// A step's constants, and what passes report about it.
#ifndef OCTOSPH_SPH_PARTICLES_STEP_H
#define OCTOSPH_SPH_PARTICLES_STEP_H

#include "sph/particles/records.h"

BEGIN_SHARED(sph)

// Before time begins, a lattice is first relaxed, and the pressure then comes to bear the liquid's weight.
CONSTANT uint RUNNING = 0u;
CONSTANT uint RELAXING = 1u;
CONSTANT uint HYDROSTATIC = 2u;

struct ALIGNED Step {
  float3 gravity;
  float dt;
  // A step that is cut short solves for the whole one and takes this share of it, so that pressure does not jump.
  float share;
  uint phase;
  float tension;  // The highest of any liquid.
  float cavitation_pressure;
};

FUNCTION float3 velocity_after_share(Step step, Velocity velocity, Velocity prediction) {
  return prediction.value + (1.0f - step.share) * (velocity.value - prediction.value);
}

// What a particle could reach in this many steps limits the next one.
CONSTANT float LOOK_AHEAD_STEPS = 3.0f;

// A move beyond this could overflow a cell number, and means that the run has blown up.
CONSTANT float LONGEST_MOVE = 1e8f;

// Slots of the reductions of a survey.
CONSTANT int EXPOSED_SUM = 0;
CONSTANT int SEALED_SUM = 1;
CONSTANT int FILL_ERROR_SUM = 2;
CONSTANT int CLOSING_SPEED_MAXIMUM = 0;
CONSTANT int DENSITY_MAXIMUM = 1;
CONSTANT int BROKEN_SEAL_MAXIMUM = 2;
CONSTANT int HIDDEN_MAXIMUM = 3;  // Of one particle's neighbors, behind walls.

FUNCTION void reduce_vector(INOUT(Reduction) reduction, float3 v) {
  reduction.sum[0] = v.x;
  reduction.sum[1] = v.y;
  reduction.sum[2] = v.z;
}

// Slots of the reductions of a move. Three maxima give the last cell, and three more the first, negated.
CONSTANT int REMOVED_SUM = 0;
CONSTANT int HIGH_CELL_MAXIMUM = 0;
CONSTANT int LOW_CELL_MAXIMUM = 3;
CONSTANT int SPEED_MAXIMUM = 6;

FUNCTION void reduce_cell(INOUT(Reduction) reduction, int3 cell) {
  reduction.maximum[HIGH_CELL_MAXIMUM] = cell.x;
  reduction.maximum[HIGH_CELL_MAXIMUM + 1] = cell.y;
  reduction.maximum[HIGH_CELL_MAXIMUM + 2] = cell.z;
  reduction.maximum[LOW_CELL_MAXIMUM] = -cell.x;
  reduction.maximum[LOW_CELL_MAXIMUM + 1] = -cell.y;
  reduction.maximum[LOW_CELL_MAXIMUM + 2] = -cell.z;
}

END_SHARED

#endif
