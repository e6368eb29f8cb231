// From sm_90 on, a kernel's blocks take their places while the kernel before it drains, which hides the launch.
#pragma once

#include <algorithm>

#include "backend/cuda/runtime.cuh"

namespace octosph::backend {

/// What one processor holds at once. A launch bound that asks for more is ignored, or spills registers for nothing.
struct Residency {
  uint threads;
  uint blocks;
  uint shared_kib;
};

constexpr Residency residency_of(int architecture) {
  switch (architecture) {
    case 750:
      return {1024, 16, 64};
    case 800:
      return {2048, 32, 164};
    case 860:
    case 880:
      return {1536, 16, 100};
    case 870:
      return {1536, 16, 164};
    case 900:
    case 1000:
    case 1030:
      return {2048, 32, 228};
    case 1010:
    case 1100:
      return {1536, 24, 228};
    default:
      return {1536, 24, 100};
  }
}

#ifdef __CUDA_ARCH__
constexpr Residency RESIDENCY = residency_of(__CUDA_ARCH__);
#else
constexpr Residency RESIDENCY = residency_of(900);  // The host's code makes no use of it.
#endif

/// For a launch bound: the blocks that are `wanted` on a processor, or as many as it holds.
constexpr uint resident_blocks(uint block_size, uint wanted, uint shared_bytes = 0) {
  constexpr uint RESERVED_BYTES = 1024;  // Of shared memory, for each block.
  return std::min({wanted, RESIDENCY.blocks, RESIDENCY.threads / block_size,
                   1024 * RESIDENCY.shared_kib / (shared_bytes + RESERVED_BYTES)});
}

constexpr uint MANY_THREADS = 1u << 19;

inline uint blocks_for(uint count, uint each) { return (count + each - 1) / each; }

/// Every kernel that `start_kernel` starts calls this before it touches memory.
__device__ __forceinline__ void await_earlier_kernels() {
#if __CUDA_ARCH__ >= 900
  cudaGridDependencySynchronize();
  // Beside a small kernel, the next one's blocks would crowd onto the few processors that are idle.
  if (gridDim.x * blockDim.x > MANY_THREADS) cudaTriggerProgrammaticLaunchCompletion();
#endif
}

/// Whether the current card's code for the kernel waits, and may form clusters. A new card may be running the code for
/// an old one.
template <auto kernel>
bool is_for_sm_90(const char* doing) {
  thread_local int known_card = -1;
  thread_local bool is_new = false;
  int card = 0;
  check(cudaGetDevice(&card), doing);
  if (card == known_card) return is_new;
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel), doing);
  known_card = card;
  return is_new = compiled.ptxVersion >= 90;
}

template <auto kernel, class... Arguments>
void start_in_clusters(const char* doing, uint cluster_size, uint blocks, uint block_size, cudaStream_t stream,
                       const Arguments&... arguments) {
  cudaLaunchAttribute attributes[2] = {{cudaLaunchAttributeProgrammaticStreamSerialization},
                                       {cudaLaunchAttributeClusterDimension}};
  attributes[0].val.programmaticStreamSerializationAllowed = 1;
  attributes[1].val.clusterDim = {cluster_size, 1, 1};
  const uint used = cluster_size > 1 ? 2 : is_for_sm_90<kernel>(doing) ? 1 : 0;
  const cudaLaunchConfig_t launch{blocks, block_size, 0, stream, attributes, used};
  check(cudaLaunchKernelEx(&launch, kernel, arguments...), doing);
}

template <auto kernel, class... Arguments>
void start_kernel(const char* doing, uint blocks, uint block_size, cudaStream_t stream, const Arguments&... arguments) {
  start_in_clusters<kernel>(doing, 1, blocks, block_size, stream, arguments...);
}

}  // namespace octosph::backend
