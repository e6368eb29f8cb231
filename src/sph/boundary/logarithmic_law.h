// The law of the wall for any roughness: u / u* = ln(1 + y / z0) / kappa. The roughness length z0 is the sum of those
// of a fully rough wall and of a smooth one, as in Colebrook's formula. The 1 keeps it valid among the grains.
#ifndef OCTOSPH_SPH_BOUNDARY_LOGARITHMIC_LAW_H
#define OCTOSPH_SPH_BOUNDARY_LOGARITHMIC_LAW_H

#include "core/shared.h"

BEGIN_SHARED(sph)

CONSTANT float KARMAN = 0.41f;

// The roughness length over the sand roughness, and over the viscous length.
CONSTANT float LENGTH_BY_ROUGHNESS = 1.0f / 30.0f;
CONSTANT float LENGTH_BY_VISCOSITY = 0.11f;

// The layer in which the damping outweighs the eddies counts as no thicker than this.
CONSTANT float THICKEST_DAMPED_LAYER = 4.0f;

// The friction velocity u*, for a speed at a gap from the wall. The viscosity and the damping are kinematic.
//
// Near the wall the damping may mix more than the eddies do, and the speed then rises evenly. The law allows for that
// layer, so that the speed above it is right.
FUNCTION float friction_velocity(float speed, float gap, float roughness, float viscosity, float damping) {
  float friction = 0.06f * speed + 1e-10f;
  for (int done = 0; done < 4; done++) {
    float length_scale = LENGTH_BY_ROUGHNESS * roughness + LENGTH_BY_VISCOSITY * viscosity / friction + 1e-10f;
    float top = max(min(damping / (KARMAN * friction) - length_scale, float(THICKEST_DAMPED_LAYER)), gap);
    float rise = log(1.0f + top / length_scale) - (top - gap) / (top + length_scale);
    friction = speed * min(KARMAN / max(rise, 1e-6f), 1.0f) + 1e-10f;
  }
  return friction;
}

END_SHARED

#endif
