// Adds each channel of each place to its integral and its maximum over time. The first channel says how much liquid
// there is, and weighs the others.
#pragma once

#include "core/shared.h"

BEGIN_SHARED(sph)

// A wetness, or a depth in spacings. With less, a place has only spray or the blur of a surface.
CONSTANT float WET_ENOUGH = 0.5f;

CONSTANT float NO_MAXIMUM = -3e38f;

// The integral is in two parts, since a float that has grown large would lose what a step adds. It is in checkpoints.
struct ALIGNED Tally {
  float earlier;
  float recent;
  float maximum;
  float latest;
};

PASS(AddToTallies)
  uint channels;
  float seconds;
  uint is_first;
  uint carries_over;
  READS(float) values;
  WRITES(Tally) tallies;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    bool is_amount = i % channels == 0u;
    float amount = values[i - i % channels];
    float value = values[i];
    Tally tally = tallies[i];
    if (is_first != 0u) {
      tally = ZERO(Tally);
      tally.maximum = NO_MAXIMUM;
    }
    tally.latest = value;
    tally.recent += seconds * (is_amount ? value : amount * value);
    if (carries_over != 0u) {
      tally.earlier += tally.recent;
      tally.recent = 0.0f;
    }
    if (is_amount || amount >= WET_ENOUGH) tally.maximum = max(tally.maximum, value);
    tallies[i] = tally;
  }
END_PASS

END_SHARED
