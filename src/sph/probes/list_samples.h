// Writes a grid's samples as channels: wetness, velocity, speed, pressure, and the scalars.
#pragma once

#include "sph/probes/sample.h"

BEGIN_SHARED(sph)

CONSTANT uint FIRST_SCALAR_CHANNEL = 6u;

PASS(ListSamples)
  uint channels;
  uint first_scalar;  // The channel of the first of the samples' three.
  READS(Sample) samples;
  WRITES(float) values;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    Sample found = samples[i];
    uint first = channels * i;
    values[first] = saturate(found.fill);
    values[first + 1u] = found.velocity.x;
    values[first + 2u] = found.velocity.y;
    values[first + 3u] = found.velocity.z;
    values[first + 4u] = length(found.velocity);
    values[first + 5u] = found.pressure;
    if (first_scalar < channels) values[first + first_scalar] = found.scalars.x;
    if (first_scalar + 1u < channels) values[first + first_scalar + 1u] = found.scalars.y;
    if (first_scalar + 2u < channels) values[first + first_scalar + 2u] = found.scalars.z;
  }
END_PASS

END_SHARED
