// The kernel of backend/cuda/batch.cuh.
#pragma once

#include <cooperative_groups.h>

#include <type_traits>

#include "backend/cuda/pass_kernels.cuh"

namespace octosph::backend {

template <class Pass>
__device__ void run_entry(const Batch::Entry& entry) {
  Pass pass = *reinterpret_cast<const Pass*>(entry.pass);
  constexpr uint EACH = GPU_THREADS_EACH<Pass>;
  // The blocks take warps in turn, so that a very small pass has them all.
  const uint warp = threadIdx.x / 32 * gridDim.x + blockIdx.x;
  if (32 * warp >= entry.count * EACH) return;
  const uint i = (32 * warp + lane()) / EACH;
  if constexpr (EACH > 1) {
    run_as_team(pass, i, entry.count);
  } else if (Reduction unused{}; i < entry.count) {
    pass.run(i, unused);
  }
}

template <class... Passes>
__global__ void __launch_bounds__(BATCH_BLOCK) run_batch(const __grid_constant__ Batch batch) {
  await_earlier_kernels();
  for (uint number = 0; number < batch.size; ++number) {
#if __CUDA_ARCH__ >= 900
    if (number > 0) cooperative_groups::this_cluster().sync();
#else
    if (number > 0) __syncthreads();
#endif
    const Batch::Entry& entry = batch.entries[number];
    uint kind = 0;
    ((entry.kind == kind++ ? run_entry<Passes>(entry) : void()), ...);
  }
}

template <class... Passes>
uint batch_blocks() {
  return is_for_sm_90<run_batch<Passes...>>("a step") ? BATCH_CLUSTER : 1;
}

template <class... Passes>
void start_batch(const Batch& batch, cudaStream_t stream) {
  const uint blocks = batch_blocks<Passes...>();
  start_in_clusters<run_batch<Passes...>>("a step", blocks, blocks, BATCH_BLOCK, stream, batch);
}

template <class... Passes>
constexpr BatchKernel BATCH_KERNEL{start_batch<Passes...>, batch_blocks<Passes...>};

template <class Pass, class... Passes>
const CudaKernel* batched_kernel() {
  static_assert(sizeof(Pass) <= sizeof(Batch::Entry::pass) && !HAS_REDUCTION<Pass>);
  static const CudaKernel described = [] {
    CudaKernel alone{};
    if constexpr (GPU_THREADS_EACH<Pass> == 1) {
      alone = *plain_kernel<Pass>();
    } else {
      alone = *team_kernel<Pass>();
    }
    constexpr bool IS_THIS[] = {std::is_same_v<Pass, Passes>...};
    alone.batched = {.kernel = &BATCH_KERNEL<Passes...>,
                     .kind = uint(std::ranges::find(IS_THIS, true) - IS_THIS),
                     .bytes = sizeof(Pass),
                     .threads_each = GPU_THREADS_EACH<Pass>};
    return alone;
  }();
  return &described;
}

}  // namespace octosph::backend
