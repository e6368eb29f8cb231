// Adds the next level's solution to this one's.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

PASS(ProlongElements)
  LevelShape shape;
  READS(Element) elements;
  READS(Stiffness) stiffnesses;
  READS(Corners) right_sides;
  READS(Corners) parent_solutions;
  WRITES(Corners) solutions;
  WRITES(Corners) residuals;
  REDUCES(0, 0)
  SCHEDULE(BATCHED)

  FUNCTION void run(uint i, REDUCTION reduction) {
    Element own = elements[i];
    Corners coarse = parent_solutions[own.parent];
    Corners solution = solutions[i];
    float3 low = side_in_parent(shape, own.at, 0u);
    float3 high = side_in_parent(shape, own.at, 1u);
    for (uint corner = 0u; corner < CORNERS; corner++)
      solution.at[corner] += value_at(coarse, corner_between(low, high, corner));
    Corners residual = residual_of(stiffnesses[i], right_sides[i], solution);
    solutions[i] = solution;
    residuals[i] = residual;
  }
END_PASS

END_SHARED
