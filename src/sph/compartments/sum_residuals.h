#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

PASS(SumResiduals)
  uint number;
  float squared_dt;  // It brings pressures to a size that sums well.
  uint has_additions;
  READS(Attributes) attributes;
  READS(Surroundings) surroundings;
  READS(Row) rows;
  READS(float) additions;
  REDUCES(4, 0)  // Over one compartment: the count, the residuals, the additions and the densities.

  FUNCTION void run(uint i, REDUCTION reduction) {
    if (compartment_in(gather(attributes, i)) != number) return;
    reduction.sum[0] = 1.0f;
    reduction.sum[1] = squared_dt * rows[i].residual;
    if (has_additions != 0u) reduction.sum[2] = squared_dt * additions[i];
    reduction.sum[3] = gather(surroundings, i).density;
  }
END_PASS

END_SHARED
