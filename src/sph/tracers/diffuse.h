// One explicit step of Fick's law for three tracers, with Brookshaw's Laplacian. What a particle gains from a neighbor,
// that neighbor loses, so each tracer's total is kept.
//
// At a wall or a surface part of the kernel is empty, which would slow diffusion along it. So a pair's weight is
// divided by its mean density of liquid alone. The records' spare word keeps what that density lacked the last time.
#pragma once

#include "sph/viscosity/viscosity.h"

BEGIN_SHARED(sph)

// Stochastic rounding, by a `chance` from 0 to 1. Heat changes a temperature in kelvin by less than its last digit in
// a step, so rounding to nearest would stop it.
FUNCTION float unbiased_sum(float value, float change, float chance) {
  float last_digit = asfloat(asuint(max(max(abs(value), abs(change)), 1e-30f)) & 0x7f800000u) / 8388608.0f;
  return value + last_digit * floor(change / last_digit + chance);
}

PAIR_PASS(Diffuse)
  Space space;
  float3 diffusion_numbers;  // Each tracer's diffusivity times the step, over the spacing squared.
  uint earlier_passes;
  READS(Local) locals;
  READS(Scalars) scalars;
  WRITES(Scalars) diffused;
  AT_NEIGHBORS((scalars))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Scalars) own;
    real3 laplacian;
    real density;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.own = gather(scalars, i);
    return pairs;
  }

  // Viscosity is the diffusion of momentum, so the two share their weights.
  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real unit_viscosity = 1.0f;
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    WIDE(Scalars) other = gather(scalars, j);
    real mean_density = max(1.0f - 0.5f * (pairs.own.spare + other.spare), self_weight(space));
    pairs.laplacian +=
        (viscous_weight(space, offset, unit_viscosity) * rcp(mean_density)) * (other.values - pairs.own.values);
    pairs.density += is_another_particle(offset) * kernel_weight(space, pair_distance(offset));
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    // Multiples of the golden ratio spread evenly, over the particles and over time.
    float chance = float(((i + earlier_passes) * 0x9e3779b9u) >> 9u) / 8388608.0f;
    float3 old = pairs.own.values;
    float3 change = diffusion_numbers * pairs.laplacian;
    pairs.own.values = float3(unbiased_sum(old.x, change.x, chance), unbiased_sum(old.y, change.y, chance),
                              unbiased_sum(old.z, change.z, chance));
    pairs.own.spare = saturate(1.0f - self_weight(space) - pairs.density);
    diffused[i] = pairs.own;
  }
END_PASS

END_SHARED
