// The next level's right side, from the residuals of this one.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

TEAM_PASS(RestrictElements)
  LevelShape shape;  // The children's.
  READS(Element) parents;
  READS(Element) children;
  READS(Corners) residuals;
  WRITES(Corners) right_sides;
  REDUCES(0, 0)
  SCHEDULE(BATCHED)
  ADDS_UP(Corners, CORNERS)

  FUNCTION Corners part(uint i, Team team) {
    Corners sums = ZERO(Corners);
    uint end = parents[i].end;
    ROLLED for (uint child = parents[i].first + team.member; child < end; child += team.size) {
      Corners residual = residuals[child];
      float3 low = side_in_parent(shape, children[child].at, 0u);
      float3 high = side_in_parent(shape, children[child].at, 1u);
      for (uint corner = 0u; corner < CORNERS; corner++)
        add_at(sums, corner_between(low, high, corner), residual.at[corner]);
    }
    return sums;
  }

  FUNCTION void finish(uint i, Corners sums) { right_sides[i] = sums; }
END_PASS

END_SHARED
