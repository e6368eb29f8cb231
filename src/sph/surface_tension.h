// What the passes of surface tension share. Tensions and forces are in units of the highest tension until the last.
//
//   color    x: tension that the stress must give             y: share in the layer along a wall    z: whole tension
//   area     xyz: that tension times area, pointing inwards   w: that tension
//   surface  xyz: normal, pointing inwards                    w: that tension times area
//   edge     xyz: edge of the wetted area, pointing into it   w: whole tension
//   inverse  the matrix that makes the kernel's gradient exact where neighbors are missing
//   pull     xyz: force                                       w: 1 / the claims on it
#ifndef OCTOSPH_SPH_SURFACE_TENSION_H
#define OCTOSPH_SPH_SURFACE_TENSION_H

#include "sph/stress_correction.h"

BEGIN_SHARED

// An inverse is stored over this, to fit a matrix record.
CONSTANT float INVERSE_RANGE = 4.0f;

// Away from the surface a force is spread evenly, and so cancels there.
CONSTANT float LEAST_CLAIM = 0.01f;

// The stress along the surface and that of the ambient pressure, times a gradient of the kernel.
PAIR_FUNCTION real3 surface_stress(record surface, record inverse, float ambient_pressure, real3 gradient) {
  real3 exact =
      (INVERSE_RANGE * ENTRY_UNIT) * symmetric_times(diagonal_in(inverse), off_diagonal_in(inverse), gradient);
  real3 normal = vector_in(surface);
  return asfloat(surface.w) * (exact - dot(exact, normal) * normal) + ambient_pressure * exact;
}

// How much a particle takes of the forces that are spread around it.
PAIR_FUNCTION real claim_of(record surface) { return max(asfloat(surface.w), 0.0f) + LEAST_CLAIM; }

// Flatter than the kernel, so that it reaches further in a round. A particle's own is 1, but a list's padding has 0.
PAIR_FUNCTION real nearness(real3 offset) {
  real squared = dot(offset, offset);
  real left = saturate(1.0f - squared * (1.0f / (SUPPORT * SUPPORT)));
  return saturate(squared * 1e30f) * left * left;
}

// These shares sum to one particle for each unit of wetted area, whether or not the particles lie in layers.
FUNCTION float wall_layer_share(float gap) { return saturate(1.5f - gap); }

END_SHARED

#endif
