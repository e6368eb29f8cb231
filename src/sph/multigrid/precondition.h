// Puts Jacobi's correction, plus that of the grids, in the place of the pressure, which is set aside.
#pragma once

#include "sph/multigrid/elements.h"
#include "sph/multigrid/with_mass.h"

BEGIN_SHARED(sph)

PASS(Precondition)
  LevelShape shape;

  READS(Row) rows;
  READS(uint) owners;
  READS(Corners) solutions;
  WRITES(Local) pressures;
  WRITES(float) set_aside;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    Row row = rows[i];
    Local local = pressures[i];
    float correction = row.residual * mass_in(local) / (conductance_in(row) + leak_in(row));
    float share = share_on_grid(row);
    if (share > 0.0f) correction += share * value_at(solutions[owners[i]], shares_of(shape, local));
    set_aside[i] = local.pressure;
    pressures[i] = with_pressure(local, correction);
  }
END_PASS

END_SHARED
