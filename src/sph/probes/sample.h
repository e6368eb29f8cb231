#ifndef OCTOSPH_SPH_PROBES_SAMPLE_H
#define OCTOSPH_SPH_PROBES_SAMPLE_H

#include "core/shared.h"

BEGIN_SHARED(sph)

struct Sample {
  float3 velocity;
  float pressure;
  float fill;      // The share of the space around the point, walls aside, that liquid takes.
  float3 scalars;  // Their weighted means, which stay within the particles' own values.
};

END_SHARED

#endif
