// Tests a warp's 32 seekers against 32 candidates. Each lane brings one of both, as offsets from a cell nearby, and
// gets a word whose bit n says whether lane n's candidate is a neighbor of its seeker.
#pragma once

#include <cuda_fp16.h>

#include "backend/cuda/runtime.cuh"
#include "tree/search_job.h"

namespace octosph {

/// Shared memory through which the lanes show each other their candidates.
using Tile = ::uint4[32];

/// The box around a group of seekers, and their largest radius.
struct Reach {
  float3 low;
  float3 high;
  float radius;
};

__device__ inline uint shift_in_sign(uint word, float value) { return __funnelshift_l(asuint(value), word, 1); }

/// |a - b|^2 - r^2 = (-2a, 1) . (b, |b|^2) + |a|^2 - r^2 is a matrix product, which tensor cores take in half
/// precision. Each factor is the sum of two halves, so that the result is nearly as good as a float.
class OneRadius {
 public:
  __device__ __forceinline__ OneRadius(const SearchJob& job, Tile& tile, const Reach& reach, bool seeks, float3 at,
                                       float /*radius*/)
      : tile_(tile),
        low_(to_int3(floor((reach.low - reach.radius) / job.space.cell_size))),
        high_(to_int3(floor((reach.high + reach.radius) / job.space.cell_size))) {
    tile_[lane()] = halves(seeks ? at * -2.0f : float3(0, 0, 0), 1);
    __syncwarp();
    const float constant = seeks ? dot(at, at) - SEARCH_RADIUS * SEARCH_RADIUS : 1;
#pragma unroll
    for (uint row = 0; row < 4; ++row) {
      const uint seeker = lane() / 4 * 4 + row;
      const uint* words = &tile_[seeker].x + lane() % 2;
      upper_[row] = words[0];
      lower_[row] = words[2];
      constant_[row] = __shfl_sync(WHOLE_WARP, constant, seeker);
    }
    __syncwarp();
  }

  __device__ static float radius_in(uint4 /*place*/) { return SEARCH_RADIUS; }

  /// Cells are no narrower than the radius, so a rounded box would spare few of them.
  __device__ __forceinline__ bool reaches(int3 anchor, uint /*node*/, int3 low, int3 high) const {
    const int3 first = anchor + low_;
    const int3 last = anchor + high_;
    return (low.x <= last.x) & (low.y <= last.y) & (low.z <= last.z) & (high.x >= first.x) & (high.y >= first.y) &
           (high.z >= first.z);
  }

  __device__ __forceinline__ uint hits(bool valid, float3 at, float /*radius*/) const {
    const float squared = dot(at, at);
    tile_[slot_of(lane())] = halves(at, squared);
    __syncwarp();
    // Column n of matrix m is the candidate whose sign ends up as its own bit.
    const auto column = uint(__cvta_generic_to_shared(&tile_[slot_of(lane() % 8 / 2 * 8 + 7 - lane() / 8 * 2 - lane() % 2)]));
    uint candidates[4];
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(candidates[0]), "=r"(candidates[1]), "=r"(candidates[2]), "=r"(candidates[3])
                 : "r"(column)
                 : "memory");
    __syncwarp();

    uint signs = 0;
#pragma unroll
    for (int row = 2; row >= 0; row -= 2) {
      float4 excess[4];
#pragma unroll
      for (uint matrix = 0; matrix < 4; ++matrix) {
        const float4 start = {constant_[row], constant_[row], constant_[row + 1], constant_[row + 1]};
        excess[matrix] = multiply_add(lower_ + row, candidates[matrix], multiply_add(upper_ + row, candidates[matrix], start));
      }
      for (const float4& four : excess) signs = shift_in_sign(shift_in_sign(signs, four.z), four.w);
      for (const float4& four : excess) signs = shift_in_sign(shift_in_sign(signs, four.x), four.y);
    }
    // Four lanes hold a byte each of four seekers' words.
    signs = __byte_perm(signs, __shfl_xor_sync(WHOLE_WARP, signs, 2), lane() % 4 < 2 ? 0x5410 : 0x3276);
    signs = __byte_perm(signs, __shfl_xor_sync(WHOLE_WARP, signs, 1), lane() % 2 == 0 ? 0x6240 : 0x3715);
    return signs & __ballot_sync(WHOLE_WARP, valid && squared < LARGEST_SQUARE);
  }

 private:
  // Within a half's range, and beyond any group's reach.
  static constexpr float LARGEST_SQUARE = 32768;

  // Keeps both the stores and the matrix loads clear of bank conflicts.
  __device__ static uint slot_of(uint candidate) { return candidate / 8 * 8 + (candidate + candidate / 8 * 2) % 8; }

  __device__ static float upper_part(float value) { return asfloat(asuint(value) & 0xffffe000u); }
  __device__ static float lower_part(float value) { return value - upper_part(value); }
  __device__ static uint two(float a, float b) { return reinterpret_bits<uint>(__floats2half2_rn(a, b)); }

  __device__ static ::uint4 halves(float3 v, float w) {
    return {two(upper_part(v.x), upper_part(v.y)), two(upper_part(v.z), upper_part(w)),
            two(lower_part(v.x), lower_part(v.y)), two(lower_part(v.z), lower_part(w))};
  }

  // Sixteen seekers by eight candidates, in the one shape that all cards from sm_75 on have.
  __device__ static float4 multiply_add(const uint* seekers, uint candidates, float4 sum) {
    float4 result;
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%7, %8, %9, %10};"
        : "=f"(result.x), "=f"(result.y), "=f"(result.z), "=f"(result.w)
        : "r"(seekers[0]), "r"(seekers[1]), "r"(candidates), "f"(sum.x), "f"(sum.y), "f"(sum.z), "f"(sum.w));
    return result;
  }

  Tile& tile_;
  int3 low_;  // The cells in reach.
  int3 high_;
  uint upper_[4];  // This lane's share of the seekers of its four lanes.
  uint lower_[4];
  float constant_[4];
};

/// A pair counts within the larger of its two radii.
class OwnRadii {
 public:
  __device__ __forceinline__ OwnRadii(const SearchJob& job, Tile& tile, const Reach& reach, bool seeks, float3 at,
                                      float radius)
      : job_(job), tile_(tile), reach_(reach), seeks_(seeks), at_(at), squared_radius_(radius * radius) {}

  __device__ static float radius_in(uint4 place) { return asfloat(place.w); }

  __device__ __forceinline__ bool reaches(int3 anchor, uint node, int3 low, int3 high) const {
    const float radius = max(reach_.radius, __ldg(job_.node_radii + node));
    return squared_gap_to_cells(job_.space, anchor, reach_.low, reach_.high, low, high) < radius * radius;
  }

  __device__ __forceinline__ uint hits(bool valid, float3 at, float radius) const {
    tile_[lane()] = {asuint(at.x), asuint(at.y), asuint(at.z), asuint(radius * radius)};
    __syncwarp();
    uint signs = 0;
#pragma unroll
    for (int candidate = 31; candidate >= 0; --candidate) {
      const ::uint4 other = tile_[candidate];
      const float3 apart = at_ - float3(asfloat(other.x), asfloat(other.y), asfloat(other.z));
      signs = shift_in_sign(signs, dot(apart, apart) - max(squared_radius_, asfloat(other.w)));
    }
    __syncwarp();
    return __ballot_sync(WHOLE_WARP, valid) & (seeks_ ? signs : 0);
  }

 private:
  const SearchJob& job_;
  Tile& tile_;
  Reach reach_;
  bool seeks_;
  float3 at_;
  float squared_radius_;
};

}  // namespace octosph
