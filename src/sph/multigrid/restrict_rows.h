// The first level's right side, from the particles' residuals.
#pragma once

#include "sph/multigrid/elements.h"

BEGIN_SHARED(sph)

TEAM_PASS(RestrictRows)
  LevelShape shape;
  READS(uint) order;
  READS(Local) pressures;
  READS(Row) rows;
  READS(Element) elements;
  WRITES(Corners) right_sides;
  REDUCES(0, 0)
  ADDS_UP(Corners, CORNERS)

  FUNCTION Corners part(uint i, Team team) {
    Corners sums = ZERO(Corners);
    uint end = elements[i].end;
    for (uint k = elements[i].first + team.member; k < end; k += team.size) {
      uint particle = particle_at(shape, order, k);
      Row row = rows[particle];
      add_at(sums, shares_of(shape, gather(pressures, particle)), share_on_grid(row) * row.residual);
    }
    return sums;
  }

  FUNCTION void finish(uint i, Corners sums) { right_sides[i] = sums; }
END_PASS

END_SHARED
