// The pressure force, and the iteration that finds the pressure.
#ifndef OCTOSPH_SPH_PRESSURE_H
#define OCTOSPH_SPH_PRESSURE_H

#include "sph/kernel.h"
#include "sph/state.h"

BEGIN_SHARED

// One round of projected Jacobi with Chebyshev acceleration.
struct ALIGNED Round {
  float relaxation;
  float momentum;
  float correction;  // The share of the source that the pressure is to undo.
  uint unused;
};

// The kernel's sum is no better than this on a lattice, so a smaller gap is no gap.
CONSTANT float DENSITY_NOISE = 1e-4f;

// How much room a particle has, as a density error: zero or less.
FUNCTION float slack_of(Step timing, float density) { return min(density - timing.rest_density + DENSITY_NOISE, 0.0f); }

// Equal and opposite, and along the line between the two.
PAIR_FUNCTION real3 pair_pressure_force(real3 offset, real slope, real pressure, real other_pressure) {
  return (-slope * (pressure + other_pressure)) * offset;
}

FUNCTION float3 wall_pressure_force(float3 wall_gradient, float pressure) { return -pressure * wall_gradient; }

PAIR_FUNCTION real pair_density_rate(real3 offset, real slope, real3 relative_velocity) {
  return slope * dot(relative_velocity, offset);
}

// Compression counts in full, and expansion as far as pressure causes it. A NaN stays one, for the watchdog.
FUNCTION float error_size(Step timing, Equation equation, float residual) {
  if (!(residual < 0.0f)) return residual;
  return equation.gain > 0.0f ? min(-residual, equation.pressure * timing.dt * timing.dt / equation.gain) : 0.0f;
}

FUNCTION float predicted_error(Step timing, Equation equation, float density_rate) {
  return error_size(timing, equation, equation.source + timing.dt * density_rate);
}

FUNCTION float pressure_change(Step timing, Round weights, Equation equation, float density_rate, float last_change) {
  float residual = weights.correction * equation.source + timing.dt * density_rate;
  float jacobi = equation.gain * residual / (timing.dt * timing.dt);
  return max(weights.relaxation * jacobi + weights.momentum * last_change, -equation.pressure);
}

END_SHARED

#endif
