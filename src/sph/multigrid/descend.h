// Turns the direction of conjugate gradients, and takes a step along it.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

PASS(Descend)
  float kept;  // Of the last direction.
  float step_size;
  float squared_dt;
  READS(float) set_aside;
  READS(float) products;
  WRITES(float) directions;
  WRITES(float) direction_products;
  WRITES(Local) pressures;  // They come as the corrections.
  WRITES(Row) rows;
  REDUCES(1, 1)  // The density error that is left, and the suction.

  FUNCTION void run(uint i, REDUCTION reduction) {
    float direction = pressures[i].pressure;
    float product = products[i];
    if (kept != 0.0f) {
      direction += kept * directions[i];
      product += kept * direction_products[i];
    }
    float pressure = set_aside[i] + step_size * direction;
    float residual = rows[i].residual - step_size * product;
    directions[i] = direction;
    direction_products[i] = product;
    pressures[i].pressure = pressure;
    rows[i].residual = residual;
    reduction.sum[0] = abs(residual) * squared_dt;
    reduction.maximum[0] = asint(-pressure);
  }
END_PASS

END_SHARED
