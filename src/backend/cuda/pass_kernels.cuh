// Plain passes and pair passes as kernels.
#pragma once

#include "backend/cuda/kernel.cuh"
#include "backend/cuda/launch.cuh"
#include "core/list_layout.h"

namespace octosph::backend {

template <class Pass, PassSchedule kind>
constexpr bool IS_SCHEDULED = requires {
  requires Pass::schedule == kind;
};
template <class Pass>
constexpr bool SEEKS_WALLS = IS_SCHEDULED<Pass, PassSchedule::SEEKS_WALLS>;
template <class Pass>
constexpr bool IS_ITERATED = IS_SCHEDULED<Pass, PassSchedule::ITERATED>;

// A block lasts as long as its slowest warp, and only some warps have walls. So passes that look for walls do better
// with small blocks, and with more of them than the registers that they would like allow.
template <class Pass>
constexpr uint BLOCK = SEEKS_WALLS<Pass> ? 128 : 256;
template <class Pass>
constexpr uint LEAST_PLAIN_BLOCKS = resident_blocks(BLOCK<Pass>, SEEKS_WALLS<Pass> ? 6 : 1);
template <class Pass>
constexpr uint LEAST_PAIR_BLOCKS = resident_blocks(BLOCK<Pass>, IS_ITERATED<Pass> ? 5 : 3);

constexpr uint FEW_THREADS = 1u << 16;
constexpr uint THREADS_AT_ONCE = 1u << 17;
constexpr uint SMALL_BLOCK = 64;

// The threads of a warp that go their own ways take turns. So while there is room, each such index gets a warp.
template <class Pass>
__host__ __device__ uint threads_each(uint count) {
  if constexpr (IS_SCHEDULED<Pass, PassSchedule::WARP_EACH>) {
    for (const uint each : {32u, 4u}) {
      if (count < THREADS_AT_ONCE / each) return each;
    }
  }
  return GPU_THREADS_EACH<Pass>;
}

template <class Pass>
__device__ void serve_totals(const Reducing& reducing) {
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  if constexpr (HAS_REDUCTION<Pass>) {
    *reducing.next_totals = DeviceTotals::fresh();
  } else if (reducing.ticket != 0) {
    reducing.post();
  }
}

template <class Pass>
__device__ void report(const Reduction& reduction, DeviceTotals* totals) {
  if constexpr (HAS_REDUCTION<Pass>) {
    __shared__ Reduction of_warp[BLOCK<Pass> / 32];
    Reduction& own = of_warp[threadIdx.x / 32];
#pragma unroll
    for (int slot = 0; slot < Pass::sums; ++slot) {
      const float sum = warp_sum(reduction.sum[slot]);
      if (threadIdx.x % 32 == 0) own.sum[slot] = sum;
    }
#pragma unroll
    for (int slot = 0; slot < Pass::maxima; ++slot) {
      const int maximum = warp_max(reduction.maximum[slot]);
      if (threadIdx.x % 32 == 0) own.maximum[slot] = maximum;
    }
    __syncthreads();
    const int slot = int(threadIdx.x);
    if (slot < Pass::sums) {
      float sum = 0;
      for (const Reduction& warp : of_warp) sum += warp.sum[slot];
      totals->add_blocks_sum(slot, sum);
    }
    if (slot < Pass::maxima) {
      int maximum = LOWEST_INT;
      for (const Reduction& warp : of_warp) maximum = max(maximum, warp.maximum[slot]);
      if (maximum > __ldcg(&totals->maximum[slot])) atomicMax(&totals->maximum[slot], maximum);
    }
  }
}

// The whole warp has to call it.
template <class Pass>
__device__ __forceinline__ void run_as_team(Pass& pass, uint i, uint count) {
  constexpr uint SIZE = GPU_TEAM_SIZE;
  const Team team{threadIdx.x % SIZE, SIZE};
  typename Pass::Part sum{};
  if (i < count) sum = pass.part(i, team);
#pragma unroll
  for (uint apart = 1; apart < SIZE; apart *= 2) {
#pragma unroll
    for (float& word : sum.at) word += __shfl_xor_sync(WHOLE_WARP, word, apart);
  }
  if (i < count && team.member == 0) pass.finish(i, sum);
}

template <class Pass>
__global__ void __launch_bounds__(BLOCK<Pass>) run_teams(Pass pass, Launch launch) {
  await_earlier_kernels();
  run_as_team(pass, blockIdx.x * (blockDim.x / GPU_TEAM_SIZE) + threadIdx.x / GPU_TEAM_SIZE, launch.count);
  serve_totals<Pass>(launch.reducing);
}

template <class Pass>
__global__ void __launch_bounds__(BLOCK<Pass>, LEAST_PLAIN_BLOCKS<Pass>) run_plain(Pass pass, Launch launch) {
  await_earlier_kernels();
  const uint each = threads_each<Pass>(launch.count);
  const uint i = blockIdx.x * (blockDim.x / each) + threadIdx.x / each;
  Reduction reduction = fresh_reduction();
  if (i < launch.count && threadIdx.x % each == 0) pass.run(i, reduction);
  report<Pass>(reduction, launch.reducing.totals);
  serve_totals<Pass>(launch.reducing);
}

template <class Pass>
__device__ __forceinline__ void add_four(Pass& pass, typename Pass::Pairs& pairs, ::uint4 four) {
  pass.add(pairs, four.x);
  pass.add(pairs, four.y);
  pass.add(pairs, four.z);
  pass.add(pairs, four.w);
}

// All lanes go on to the longest list's end, since `widen(word, half)` may ask any of them for its page.
template <class Pass, class Widen>
__device__ __forceinline__ void add_entries(Pass& pass, typename Pass::Pairs& pairs, const ::uint4* row, uint length,
                                            uint own, const Widen& widen) {
  const auto add_batch = [&](uint first, uint second) {
    add_four(pass, pairs, {widen(first, 0), widen(first, 1), widen(second, 0), widen(second, 1)});
  };
  const auto load = [&](uint done) {
    // A list is read once in a pass, so it should not push the gathered records out of the caches.
    const uint spare = two_own_entries(own);
    return done < length ? __ldcs(row + done * (CHUNK / 8)) : ::uint4{spare, spare, spare, spare};
  };
  const auto longest = uint(warp_max(int(length)));
  ::uint4 next = load(0);
#pragma unroll 1
  for (uint done = 0; done < longest; done += 8) {
    const ::uint4 eight = next;
    next = load(done + 8);
    add_batch(eight.x, eight.y);
    if (done + 4 < longest) add_batch(eight.z, eight.w);
  }
}

template <class Pass>
__device__ __forceinline__ void add_narrow(Pass& pass, typename Pass::Pairs& pairs, const ::uint4* row, uint head,
                                           uint own) {
  const uint page_start = head & ~IN_PAGE;
  // Often each entry is simply the lower half of an index whose upper half is the chunk's.
  const bool is_plain = page_start == NO_PAGE || page_start == (own >> 16 << 16 | lane() << PAGE_BITS);
  if (IS_ITERATED<Pass> && __all_sync(WHOLE_WARP, is_plain)) {
    return add_entries(pass, pairs, row, head & IN_PAGE, own,
                       [&](uint word, uint half) { return __byte_perm(word, own, half == 0 ? 0x7610 : 0x7632); });
  }
  add_entries(pass, pairs, row, head & IN_PAGE, own, [&](uint word, uint half) {
    const uint entry = word >> 16 * half;
    // A shuffle takes its lane modulo 32.
    return index_in(__shfl_sync(WHOLE_WARP, page_start, entry >> PAGE_BITS), entry);
  });
}

template <class Pass>
__device__ __forceinline__ void add_wide(Pass& pass, typename Pass::Pairs& pairs, const ::uint4* row, uint length) {
#pragma unroll 1
  for (uint batch = 0; batch < batch_count(length); ++batch) add_four(pass, pairs, __ldg(row + batch * CHUNK));
}

template <class Pass>
__global__ void __launch_bounds__(BLOCK<Pass>, LEAST_PAIR_BLOCKS<Pass>) run_pairs(Pass pass, Launch launch) {
  await_earlier_kernels();
  const Lists lists = launch.lists;
  const uint block = launch.backward ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
  const uint first = block * BLOCK<Pass> + warp_number() * CHUNK;
  Reduction reduction = fresh_reduction();
  if (first < launch.count && lists.take_chunk(first / CHUNK)) {
    const uint i = first + lane();
    const uint own = min(i, launch.count - 1);
    const uint head = __ldg(lists.counts + i);
    const auto* row = reinterpret_cast<const ::uint4*>(lists.batches) + first_batch(lists.first_rows, first) + lane();
    auto pairs = pass.start(own);
    if (is_narrow(lists.first_rows, first)) {
      add_narrow(pass, pairs, row, head, own);
    } else {
      add_wide(pass, pairs, row, head);
    }
    if (i == own) pass.finish(i, pairs, reduction);
  }
  report<Pass>(reduction, launch.reducing.totals);
  serve_totals<Pass>(launch.reducing);
}

template <class Pass, auto kernel>
void start_pass(const void* pass, const Launch& launch, cudaStream_t stream) {
  // Small blocks spread a small pass over more processors. Reductions and pair passes count on their own size.
  const bool may_spread = !HAS_REDUCTION<Pass> && launch.lists.batches == nullptr;
  const uint each = threads_each<Pass>(launch.count);
  const uint block = may_spread && launch.count < FEW_THREADS / each ? SMALL_BLOCK : BLOCK<Pass>;
  start_kernel<kernel>(Pass::label, blocks_for(launch.count, block / each), block, stream,
                       *static_cast<const Pass*>(pass), launch);
}

template <class Pass, auto kernel>
const CudaKernel* kernel_for() {
  static const CudaKernel described{
      .start = start_pass<Pass, kernel>, .reduces = HAS_REDUCTION<Pass>, .can_post = !HAS_REDUCTION<Pass>};
  return &described;
}

template <class Pass>
const CudaKernel* plain_kernel() {
  return kernel_for<Pass, run_plain<Pass>>();
}

template <class Pass>
const CudaKernel* team_kernel() {
  return kernel_for<Pass, run_teams<Pass>>();
}

template <class Pass>
const CudaKernel* pair_kernel() {
  return kernel_for<Pass, run_pairs<Pass>>();
}

}  // namespace octosph::backend
