// Numbers in parts of a word, for records whose size counts more than their last digits.
#ifndef OCTOSPH_SPH_PARTICLES_PACKING_H
#define OCTOSPH_SPH_PARTICLES_PACKING_H

#include "core/shared.h"

BEGIN_SHARED(sph)

// In fixed point, with a sign. A value that does not fit becomes the nearest that does.
FUNCTION uint signed_field(float value, float steps_per_unit, uint bits) {
  float most = float((1u << (bits - 1u)) - 1u);
  return uint(int(floor(clamp(value * steps_per_unit, -most, most) + 0.5f))) & ((1u << bits) - 1u);
}

FUNCTION float signed_field_in(uint word, uint lowest_bit, float steps_per_unit, uint bits) {
  return float(int(word << (32u - bits - lowest_bit)) >> (32u - bits)) * (1.0f / steps_per_unit);
}

// A float's upper 16 bits, rounded. That keeps its range, and is within 0.4 %.
FUNCTION uint short_float(float value) { return (asuint(value) + 0x8000u) >> 16; }

FUNCTION float upper_float_in(uint word) { return asfloat(word >> 16 << 16); }

FUNCTION float lower_float_in(uint word) { return asfloat(word << 16); }

END_SHARED

#endif
