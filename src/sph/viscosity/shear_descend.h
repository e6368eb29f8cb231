// An iteration of conjugate gradients along the direction. The first takes the direction as its guess.
#pragma once

#include "sph/viscosity/shear.h"

BEGIN_SHARED(sph)

PASS(ShearDescend)
  uint is_first;
  float step_size;
  float stiffness;
  float sum_scale;
  float weighted_scale;
  READS(Velocity) directions;
  READS(LeftSide) left_sides;
  WRITES(Velocity) predictions;  // At first the right sides.
  WRITES(Velocity) residuals;
  REDUCES(2, 2)  // Mass times the squared residual, and that times the preconditioner.

  FUNCTION void run(uint i, REDUCTION reduction) {
    Velocity prediction = predictions[i];
    LeftSide left_side = gather(left_sides, i);
    float3 velocity = float3(0.0f, 0.0f, 0.0f);
    float3 residual = prediction.value;
    if (is_first == 0u) {
      velocity = residual;
      residual = residuals[i].value;
    }
    residual -= step_size * left_side.value;
    prediction.value = velocity + step_size * gather(directions, i).value;
    predictions[i] = prediction;
    Velocity left = {residual, 0u};
    residuals[i] = left;
    float squared = dot(residual, residual) / left_side.inverse_mass;
    reduction.sum[0] = sum_scale * squared;
    reduction.maximum[0] = asint(squared);
    float weighted = squared * preconditioner_of(gather(directions, i), stiffness);
    reduction.sum[1] = weighted_scale * weighted;
    reduction.maximum[1] = asint(weighted);
  }
END_PASS

END_SHARED
