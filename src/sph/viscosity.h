// Physical viscosity, and the damping that makes up for it where it is too low to calm the particles.
#ifndef OCTOSPH_SPH_VISCOSITY_H
#define OCTOSPH_SPH_VISCOSITY_H

#include "sph/kernel.h"

BEGIN_SHARED

// Particles under pressure p jostle at speeds like its square root, which sets the viscosity that calms them.
// Neither share depends on scale or on the frame of reference, and both vanish in free flight.
CONSTANT float DAMPING_BY_PRESSURE = 0.02f;
CONSTANT float DAMPING_BY_SHEAR = 0.02f;

// Explicit viscosity is stable while viscosity times dt stays under this.
CONSTANT float VISCOUS_STEP = 0.1f;

// Harmonic, which gives the right stress between two liquids.
PAIR_FUNCTION real pair_viscosity(real a, real b) { return 2.0f * a * (b / (a + b + 1e-30f)); }

// Morris, Fox and Zhu (1997). Their factor of 2 is right for disordered particles and 2 % high on a lattice.
PAIR_FUNCTION real3 pair_viscous_force(real3 offset, real3 relative_velocity, real viscosity) {
  real inverse = inverse_length(offset);
  real derivative = kernel_derivative(dot(offset, offset) * inverse);
  return (1.98f * viscosity * derivative * min(inverse, 1.0f / STEEPEST)) * relative_velocity;
}

// Along the line between the two, so it keeps angular momentum. It adds only what `viscosity` leaves missing.
PAIR_FUNCTION real3 pair_damping_force(real3 offset, real3 relative_velocity, real pressure_sum, real viscosity,
                                       float dt) {
  real inverse = inverse_length(offset);
  real parting = dot(relative_velocity, offset) * inverse;
  real wanted = DAMPING_BY_PRESSURE * pressure_sum * rsqrt(pressure_sum + 1e-30f) + DAMPING_BY_SHEAR * abs(parting);
  real missing = max(min(wanted, 0.5f * VISCOUS_STEP / dt) - viscosity, 0.0f);
  return (10.0f * missing * kernel_slope(offset) * min(inverse, 1.0f / STEEPEST) * parting) * offset;
}

// No slip: the particle's mirror image moves the opposite way.
FUNCTION float3 wall_viscous_force(float3 wall_gradient, float gap, float3 velocity, float viscosity) {
  return (-viscosity * length(wall_gradient) / max(gap, 0.25f)) * velocity;
}

END_SHARED

#endif
