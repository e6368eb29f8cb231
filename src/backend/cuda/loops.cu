#include "backend/cuda/loops.cuh"
#include "core/list_layout.h"
#include "sph/passes.h"

namespace octosph {
namespace {

// A block lasts as long as its slowest warp, and only some warps have walls. So passes that look for walls do better
// with small blocks, and with more of them than the registers that they would like allow.
template <class Pass>
constexpr bool SEEKS_WALLS = std::is_same_v<Pass, TouchWalls> || std::is_same_v<Pass, Drift>;
template <class Pass>
constexpr uint BLOCK = SEEKS_WALLS<Pass> ? 128 : 256;
template <class Pass>
constexpr uint LEAST_BLOCKS = SEEKS_WALLS<Pass> ? 6 : 1;

template <class Pass>
__device__ void report(const Tally& tally, DeviceTotals* totals) {
  if constexpr (Pass::sums + Pass::peaks > 0) {
    __shared__ Tally of_warp[BLOCK<Pass> / 32];
    Tally& own = of_warp[threadIdx.x / 32];
#pragma unroll
    for (int slot = 0; slot < Pass::sums; ++slot) {
      const float sum = warp_sum(tally.sum[slot]);
      if (threadIdx.x % 32 == 0) own.sum[slot] = sum;
    }
#pragma unroll
    for (int slot = 0; slot < Pass::peaks; ++slot) {
      const int peak = warp_max(tally.peak[slot]);
      if (threadIdx.x % 32 == 0) own.peak[slot] = peak;
    }
    __syncthreads();
    const int slot = int(threadIdx.x);
    if (slot < Pass::sums) {
      float sum = 0;
      for (const Tally& warp : of_warp) sum += warp.sum[slot];
      const long long steps = __float2ll_rn(sum * DeviceTotals::STEPS_PER_UNIT);
      if (steps != 0) atomicAdd(reinterpret_cast<unsigned long long*>(&totals->sum[slot]), steps);
    }
    if (slot < Pass::peaks) {
      int peak = LOWEST_INT;
      for (const Tally& warp : of_warp) peak = max(peak, warp.peak[slot]);
      if (peak > __ldcg(&totals->peak[slot])) atomicMax(&totals->peak[slot], peak);
    }
  }
}

template <class Pass>
__global__ void __launch_bounds__(BLOCK<Pass>, LEAST_BLOCKS<Pass>) plain_loop(Pass pass, Launch launch) {
  const uint i = blockIdx.x * BLOCK<Pass> + threadIdx.x;
  Tally tally = fresh_tally();
  if (i < launch.count) pass.run(i, tally);
  report<Pass>(tally, launch.totals);
}

// A list is read once in a pass, so it should not push the gathered records out of the caches.
__device__ ::uint4 stream_batch(const uint4* batch) { return __ldcs(reinterpret_cast<const ::uint4*>(batch)); }

template <class Pass>
__global__ void __launch_bounds__(BLOCK<Pass>) pair_loop(Pass pass, Launch launch) {
  const Lists lists = launch.lists;
  const uint i = (launch.backwards ? gridDim.x - 1 - blockIdx.x : blockIdx.x) * BLOCK<Pass> + threadIdx.x;
  Tally tally = fresh_tally();
  if (i < launch.count) {
    const uint4* batch = lists.batches + first_batch(lists.first_rows, i);
    uint left = batch_count(lists.counts[i]);
    ::uint4 next = {};
    if (left > 0) next = stream_batch(batch);
    auto pairs = pass.start(i);
    while (left > 0) {
      const ::uint4 four = next;
      batch += CHUNK;
      if (--left > 0) next = stream_batch(batch);
      pass.add(pairs, four.x);
      pass.add(pairs, four.y);
      pass.add(pairs, four.z);
      pass.add(pairs, four.w);
    }
    pass.finish(i, pairs, tally);
  }
  report<Pass>(tally, launch.totals);
}

template <class Pass, void (*kernel)(Pass, Launch)>
void start(const void* pass, const Launch& launch, cudaStream_t stream) {
  kernel<<<blocks_for(launch.count, BLOCK<Pass>), BLOCK<Pass>, 0, stream>>>(*static_cast<const Pass*>(pass), launch);
  check(cudaGetLastError(), Pass::label);
}

template <class... Plain, class... Pair>
std::unordered_map<std::string_view, Launcher> launchers_of(PassList<Plain...>, PassList<Pair...>) {
  return {{Plain::label, start<Plain, plain_loop<Plain>>}..., {Pair::label, start<Pair, pair_loop<Pair>>}...};
}

}  // namespace

std::unordered_map<std::string_view, Launcher> launchers_by_label() {
  return launchers_of(PlainPasses{}, PairPasses{});
}

}  // namespace octosph
