// What the eddy viscosity's passes hand on.
#ifndef OCTOSPH_SPH_TURBULENCE_EDDY_H
#define OCTOSPH_SPH_TURBULENCE_EDDY_H

#include "sph/viscosity/viscosity.h"

BEGIN_SHARED(sph)

RECORD(Eddy) {
  real3 velocity;
  real viscosity;
};

END_SHARED

#endif
