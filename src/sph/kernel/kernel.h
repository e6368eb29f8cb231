// The distance and the weights of a pair.
#ifndef OCTOSPH_SPH_KERNEL_KERNEL_H
#define OCTOSPH_SPH_KERNEL_KERNEL_H

#include "sph/kernel/dimensions.h"

BEGIN_SHARED(sph)

CONSTANT float LEAST_SQUARE = 1e-12f;

// Never quite zero, so that a spare entry's terms stay finite.
PAIR_FUNCTION real squared_distance(real3 offset) {
  return offset.x * offset.x + LEAST_SQUARE + offset.y * offset.y + offset.z * offset.z;
}

PAIR_FUNCTION real inverse_length(real3 offset) { return rsqrt(squared_distance(offset)); }

PAIR_FUNCTION real pair_distance(real3 offset) { return squared_distance(offset) * inverse_length(offset); }

// 1 for a neighbor, and 0 for the particle itself, which pads its list.
PAIR_FUNCTION real is_another_particle(real3 offset) {
  return saturate(squared_distance(offset) * (1.0f / LEAST_SQUARE) - 2.0f);
}

// A pair this near has no direction to speak of.
CONSTANT float FADING_DISTANCE = 0.02f;

// The kernel's gradient is this times the offset.
PAIR_FUNCTION real kernel_slope(Space space, real3 offset) {
  return kernel_derivative(space, pair_distance(offset)) * min(inverse_length(offset), 1.0f / FADING_DISTANCE);
}

// Times the vector towards the neighbor, it is the gradient too. It is bounded, as a conductance has to be.
PAIR_FUNCTION real pair_weight(Space space, real3 offset) {
  return -kernel_derivative(space, pair_distance(offset)) * min(inverse_length(offset), 4.0f);
}

END_SHARED

#endif
