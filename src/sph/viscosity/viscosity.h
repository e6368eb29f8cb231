// Physical viscosity, and the damping that makes up for it where it is too low to calm the particles.
#ifndef OCTOSPH_SPH_VISCOSITY_VISCOSITY_H
#define OCTOSPH_SPH_VISCOSITY_VISCOSITY_H

#include "sph/kernel/kernel.h"

BEGIN_SHARED(sph)

// The least kinematic viscosity, over the root of gravity. It does not depend on the pressure, and so not on depth.
CONSTANT float DAMPING_BY_GRAVITY = 0.03f;

// What is added for the speed at which two particles close in.
CONSTANT float DAMPING_BY_APPROACH = 0.1f;

// Explicit viscosity is stable while viscosity times dt stays under this.
CONSTANT float VISCOUS_STEP = 0.1f;

// Harmonic, which gives the right stress between two liquids.
PAIR_FUNCTION real pair_viscosity(real a, real b) { return 2.0f * a * (b * rcp(a + 1e-30f + b)); }

// The sum in Morris's force goes with the trace of a particle's moment, which is 2 % high on a lattice and 3 % low in a
// packing. It is far lower in a thin thread, which would neck too readily.
FUNCTION float viscosity_scale(Space space, float moment) {
  float full = full_moment(space);
  return full / clamp(moment, full - 0.1f, full + 0.1f) * clamp(full / (moment + 1e-6f), 1.0f, 3.0f);
}

// Morris, Fox and Zhu (1997): the force against a pair's relative velocity, for each unit of it.
PAIR_FUNCTION real viscous_weight(Space space, real3 offset, real viscosity) {
  return -2.0f * viscosity * kernel_derivative(space, pair_distance(offset)) *
         min(inverse_length(offset), 1.0f / STEEPEST);
}

// The share of a pressure that inertia answers within a step, while viscosity answers the rest, at the scale of a pair.
FUNCTION float inertial_share_of(float kinematic_viscosity, float dt) {
  return 1.0f / (1.0f + 4.0f * kinematic_viscosity * dt);
}

// A viscosity that the model adds must not shorten the step.
PAIR_FUNCTION real stable_viscosity(real wanted, float dt) { return min(wanted, 0.5f * VISCOUS_STEP / dt); }

// `air` is 1 if either touches air. The surface is where gravity makes noise, so it gets twice as much.
PAIR_FUNCTION real pair_damping(float least, real air, real parting, float dt) {
  return stable_viscosity(least * (1.0f + air) + DAMPING_BY_APPROACH * max(-parting, 0.0f), dt);
}

// What the liquid's own viscosity leaves missing of the wanted one, and its own too unless that is implicit.
PAIR_FUNCTION real explicit_viscosity_of(real wanted, real own, float is_explicit) {
  return max(wanted - own, 0.0f) + is_explicit * own;
}

// Times the kernel's gradient. It acts along the line between the two, and so keeps angular momentum.
PAIR_FUNCTION real central_viscous_pull(Space space, real3 offset, real parting, real viscosity) {
  return central_viscosity(space) * viscosity * parting * min(inverse_length(offset), 1.0f / STEEPEST);
}

END_SHARED

#endif
