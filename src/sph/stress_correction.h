// Pressure acts along the lines between particles. Where those lines favour a direction, as in sheared liquid or beside
// a wall, the stress that they carry is not the same in all directions. The liquid would then resist like a soft solid:
// waves would run fast and die early. So each particle measures the share of its pressure that is lacking in each
// direction, and adds that stress. Momentum and angular momentum are kept.
#ifndef OCTOSPH_SPH_STRESS_CORRECTION_H
#define OCTOSPH_SPH_STRESS_CORRECTION_H

#include "sph/pressure.h"

BEGIN_SHARED

// With all of it the particles would never quite come to rest.
CONSTANT float CORRECTED_SHARE = 0.97f;

// More than this is lacking only in spray and thin sheets, which have no stress to speak of.
CONSTANT float MOST_LACK = 0.4f;

CONSTANT float ENTRY_STEPS = 16384.0f;
CONSTANT float ENTRY_UNIT = 1.0f / (65536.0f * ENTRY_STEPS);

// A symmetric matrix is held as its diagonal and as (xy, yz, zx).
PAIR_FUNCTION real3 diagonal_of(real3 a, real3 b) { return real3(a.x * b.x, a.y * b.y, a.z * b.z); }

PAIR_FUNCTION real3 off_diagonal_of(real3 a, real3 b) { return real3(a.x * b.y, a.y * b.z, a.z * b.x); }

PAIR_FUNCTION real3 symmetric_times(real3 diagonal, real3 off, real3 v) {
  return real3(diagonal.x * v.x + off.x * v.y + off.z * v.z, off.x * v.x + diagonal.y * v.y + off.y * v.z,
               off.z * v.x + off.y * v.y + diagonal.z * v.z);
}

FUNCTION uint two_entries(float high, float low) {
  return uint(int(high * ENTRY_STEPS)) << 16 | (uint(int(low * ENTRY_STEPS)) & 0xffffu);
}

FUNCTION uint4 matrix_record(float3 diagonal, float3 off) {
  return uint4(two_entries(diagonal.x, off.x), two_entries(diagonal.y, off.y), two_entries(diagonal.z, off.z), 0u);
}

// A word's low half is only rounding to its high half. Both are in units of ENTRY_UNIT.
PAIR_FUNCTION real3 diagonal_in(record bits) {
  return real3(signed_value(bits.x), signed_value(bits.y), signed_value(bits.z));
}

PAIR_FUNCTION real3 off_diagonal_in(record bits) {
  return real3(signed_value(bits.x << 16), signed_value(bits.y << 16), signed_value(bits.z << 16));
}

// From the stress M that a pressure of 1 gives. With L = 1 - M, the lack is L + L^2: nearly the inverse of M, less 1.
FUNCTION uint4 lack_record(float3 normal_stress, float3 shear_stress, uint4 wall_stress) {
  float unit = ENTRY_UNIT;
  float3 diagonal = float3(1.0f, 1.0f, 1.0f) - normal_stress - unit * diagonal_in(wall_stress);
  float3 off = -(shear_stress + unit * off_diagonal_in(wall_stress));
  float3 x = symmetric_times(diagonal, off, float3(diagonal.x, off.x, off.z));
  float3 y = symmetric_times(diagonal, off, float3(off.x, diagonal.y, off.y));
  float3 z = symmetric_times(diagonal, off, float3(off.z, off.y, diagonal.z));
  diagonal += float3(x.x, y.y, z.z);
  off += float3(x.y, y.z, z.x);
  float share = CORRECTED_SHARE * MOST_LACK / max(sqrt(dot(diagonal, diagonal) + 2.0f * dot(off, off)), MOST_LACK);
  return matrix_record(share * diagonal, share * off);
}

// The lacking stress times a vector.
PAIR_FUNCTION real3 lacking_stress(record lack, real pressure, real3 v) {
  return (pressure * ENTRY_UNIT) * symmetric_times(diagonal_in(lack), off_diagonal_in(lack), v);
}

// A share of a particle's pressure, and its lacking stress. Stress along a wall does not act on it.
FUNCTION float pressure_on_walls(uint4 lack, float pressure, float share, float3 wall_gradient) {
  float3 normal = inverse_length(wall_gradient) * wall_gradient;
  return share * pressure + dot(normal, lacking_stress(lack, pressure, normal));
}

END_SHARED

#endif
