// An exclusive scan in one launch, where CUB's takes two. Each block adds up the sums of all blocks before it, so it
// suits only so many.
#pragma once

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/block/block_store.cuh>

#include "backend/cuda/launch.cuh"
#include "backend/cuda/totals.cuh"

namespace octosph::backend {

constexpr uint SCAN_BLOCK = 512;
constexpr uint SCANNED_BY_THREAD = 8;
constexpr uint SCAN_TILE = SCAN_BLOCK * SCANNED_BY_THREAD;
constexpr uint LONGEST_SHORT_SCAN = SCAN_BLOCK * SCAN_TILE;

/// Each tile's sum, under the number of the scan that wrote it. So they need no clearing.
struct TileSums {
  unsigned long long of_tile[SCAN_BLOCK];
};

// As in CUB, a block waits only for earlier ones, which the card has started before it.
__global__ void __launch_bounds__(SCAN_BLOCK)
    scan_short(uint* values, uint count, volatile TileSums* sums, uint number, Reducing reducing) {
  using Load = cub::BlockLoad<uint, SCAN_BLOCK, SCANNED_BY_THREAD, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
  using Store = cub::BlockStore<uint, SCAN_BLOCK, SCANNED_BY_THREAD, cub::BLOCK_STORE_WARP_TRANSPOSE>;
  using Scan = cub::BlockScan<uint, SCAN_BLOCK, cub::BLOCK_SCAN_WARP_SCANS>;
  using Reduce = cub::BlockReduce<uint, SCAN_BLOCK>;
  __shared__ Load::TempStorage for_load;
  __shared__ Store::TempStorage for_store;
  __shared__ Scan::TempStorage for_scan;
  __shared__ Reduce::TempStorage for_reduce;
  __shared__ uint start;
  await_earlier_kernels();
  if (reducing.ticket != 0 && blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) reducing.post();

  uint* tile = values + blockIdx.x * SCAN_TILE;
  const auto size = int(min(SCAN_TILE, count - blockIdx.x * SCAN_TILE));
  uint own[SCANNED_BY_THREAD];
  Load(for_load).Load(tile, own, size, 0u);
  uint sum = 0;
  Scan(for_scan).ExclusiveSum(own, own, sum);
  if (threadIdx.x == 0) sums->of_tile[blockIdx.x] = static_cast<unsigned long long>(number) << 32 | sum;

  unsigned long long earlier = 0;
  while (threadIdx.x < blockIdx.x && earlier >> 32 != number) earlier = sums->of_tile[threadIdx.x];
  const uint before = Reduce(for_reduce).Sum(uint(earlier));
  if (threadIdx.x == 0) start = before;
  __syncthreads();
  for (uint& value : own) value += start;
  Store(for_store).Store(tile, own, size);
}

}  // namespace octosph::backend
