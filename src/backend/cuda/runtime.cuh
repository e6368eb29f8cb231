#pragma once

#include <cuda_runtime.h>

#include <string>

#include "core/shared.h"
#include "octosph/error.h"

namespace octosph {

constexpr uint WHOLE_WARP = 0xffffffffu;

inline void check(cudaError_t status, const char* doing) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // Otherwise the next launch would report it again.
  throw Error(std::string("CUDA failed at ") + doing + ": " + cudaGetErrorString(status));
}

inline uint blocks_for(uint count, uint block_size) { return (count + block_size - 1) / block_size; }

__device__ inline uint lane() { return threadIdx.x % 32; }

/// Within the block. The shuffle tells the compiler that the lanes agree.
__device__ inline uint warp_number() { return __shfl_sync(WHOLE_WARP, threadIdx.x / 32, 0); }

__device__ inline int warp_max(int value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(WHOLE_WARP, value);
#else
  for (int apart = 16; apart > 0; apart /= 2) value = max(value, __shfl_xor_sync(WHOLE_WARP, value, apart));
  return value;
#endif
}

__device__ inline float warp_sum(float value) {
  for (int apart = 16; apart > 0; apart /= 2) value += __shfl_xor_sync(WHOLE_WARP, value, apart);
  return value;
}

__device__ inline uint warp_inclusive_sum(uint value) {
#pragma unroll
  for (uint apart = 1; apart < 32; apart *= 2) {
    const uint before = __shfl_up_sync(WHOLE_WARP, value, apart);
    if (lane() >= apart) value += before;
  }
  return value;
}

}  // namespace octosph
