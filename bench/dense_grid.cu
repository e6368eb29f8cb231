#include <thrust/device_vector.h>

#include <algorithm>
#include <bit>
#include <cub/device/device_radix_sort.cuh>
#include <numeric>

#include "dense_grid.h"
#include "octosph/error.h"

namespace octosph {
namespace {

using uint = std::uint32_t;

constexpr uint BLOCK = 128;
constexpr uint WIDE_BLOCK = 256;
constexpr uint HELD_WORDS = 12;

// A point is in cells, with its squared radius in w. An empty layer of cells lies around them all.
struct Grid {
  uint count;
  uint side;
  uint most_batches;
  const float4* points;
  const uint* keys;
  uint* starts;
  uint4* lists;  // As the octree's wide ones, but every chunk has the same room.
  uint* lengths;
};

__global__ void make_keys(Grid grid, uint* keys, uint* order) {
  const uint i = blockIdx.x * WIDE_BLOCK + threadIdx.x;
  if (i >= grid.count) return;
  const float4 at = grid.points[i];
  keys[i] = ((uint(at.z) + 1) * grid.side + uint(at.y) + 1) * grid.side + uint(at.x) + 1;
  order[i] = i;
}

__global__ void permute(Grid grid, const uint* order, float4* sorted) {
  const uint i = blockIdx.x * WIDE_BLOCK + threadIdx.x;
  if (i < grid.count) sorted[i] = grid.points[order[i]];
}

__global__ void find_starts(Grid grid) {
  const uint cell = blockIdx.x * WIDE_BLOCK + threadIdx.x;
  if (cell > grid.side * grid.side * grid.side) return;
  uint before = 0;
  for (uint stride = 1u << (31 - __clz(grid.count)); stride > 0; stride /= 2) {
    if (before + stride <= grid.count && __ldg(grid.keys + before + stride - 1) < cell) before += stride;
  }
  grid.starts[cell] = before;
}

// Hits are held as bits and expanded in step, so that the stores coalesce. A list includes its own point.
template <bool RADII_VARY>
__global__ void __launch_bounds__(BLOCK) list_neighbors(Grid grid) {
  __shared__ uint2 words[HELD_WORDS][BLOCK];  // Hits, and the candidate of their lowest bit.
  const uint i = blockIdx.x * BLOCK + threadIdx.x;
  if (i >= grid.count) return;
  const float4 own = grid.points[i];
  uint4* list = grid.lists + std::size_t(i / 32) * 32 * grid.most_batches + i % 32;
  uint4 batch = {};
  uint length = 0;
  uint held = 0;
  const auto append = [&](uint j) {
    batch = {batch.y, batch.z, batch.w, j};
    if (++length % 4 == 0 && length / 4 <= grid.most_batches) list[(length / 4 - 1) * 32] = batch;
  };
  const auto expand = [&] {
    for (uint2 word = {}; (word.x | held) != 0;) {
      if (word.x == 0) word = words[--held][threadIdx.x];
      const uint bit = 31 - __clz(word.x);
      word.x ^= 1u << bit;
      append(word.y - bit);
    }
  };
  const uint corner = grid.keys[i] - (grid.side + 1) * grid.side - 1;
  for (uint layer = 0; layer < 3; ++layer) {
    for (uint row = 0; row < 3; ++row) {
      const uint* starts = grid.starts + corner + (layer * grid.side + row) * grid.side;
      for (uint j = __ldg(starts), end = __ldg(starts + 3); j < end;) {
        const uint size = min(end - j, 32u);
        const float4* others = grid.points + j;
        uint hits = 0;
#pragma unroll 4
        for (uint k = 0; k < size; ++k) {
          const float4 other = __ldg(others + k);
          const float3 apart = {other.x - own.x, other.y - own.y, other.z - own.z};
          const float reach = RADII_VARY ? fmaxf(own.w, other.w) : 1;
          const float excess = fmaf(apart.x, apart.x, fmaf(apart.y, apart.y, fmaf(apart.z, apart.z, -reach)));
          hits = __funnelshift_l(__float_as_uint(excess), hits, 1);
        }
        j += size;
        if (hits != 0) words[held++][threadIdx.x] = {hits, j - 1};
        if (held == HELD_WORDS) expand();
      }
    }
  }
  expand();
  grid.lengths[i] = length;
  while (length % 4 != 0) append(i);
}

void check(cudaError_t status) {
  if (status != cudaSuccess) throw Error(std::string("the dense grid failed: ") + cudaGetErrorString(status));
}

template <class T>
T* raw(thrust::device_vector<T>& values) {
  return values.data().get();
}

}  // namespace

struct DenseGrid::State {
  bool radii_vary = false;
  Grid grid{};
  thrust::device_vector<float4> points, sorted;
  thrust::device_vector<uint> keys, order, spare_keys, spare_order, starts, lengths;
  thrust::device_vector<uint4> lists;
  thrust::device_vector<char> workspace;
};

DenseGrid::DenseGrid(std::span<const Vec3> points, std::span<const double> radii, double side)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  const double cell = std::ranges::max(radii);
  std::vector<float4> records;
  for (const Vec3& point : points) {
    const auto radius = float(radii[records.size() % radii.size()] / cell);
    records.push_back({float(point.x / cell), float(point.y / cell), float(point.z / cell), radius * radius});
  }
  state.radii_vary = radii.size() > 1;
  Grid& grid = state.grid;
  grid.count = uint(points.size());
  grid.side = uint(side / cell) + 3;
  grid.most_batches = state.radii_vary ? 384 : 16;
  state.points = state.sorted = records;
  for (auto* values : {&state.keys, &state.order, &state.spare_keys, &state.spare_order, &state.lengths}) {
    values->resize(grid.count);
  }
  state.starts.resize(grid.side * grid.side * grid.side + 1);
  state.lists.resize(std::size_t(grid.count + 32) * grid.most_batches);
  grid.points = raw(state.points);
  grid.starts = raw(state.starts);
  grid.lists = raw(state.lists);
  grid.lengths = raw(state.lengths);
}

DenseGrid::~DenseGrid() = default;

void DenseGrid::rebuild() {
  State& state = *state_;
  Grid& grid = state.grid;
  const auto blocks = [](std::size_t count, uint size) { return uint(count / size + 1); };
  make_keys<<<blocks(grid.count, WIDE_BLOCK), WIDE_BLOCK>>>(grid, raw(state.keys), raw(state.order));
  cub::DoubleBuffer<uint> keys(raw(state.keys), raw(state.spare_keys));
  cub::DoubleBuffer<uint> order(raw(state.order), raw(state.spare_order));
  const auto bits = int(std::bit_width(state.starts.size()));
  std::size_t bytes = 0;
  check(cub::DeviceRadixSort::SortPairs(nullptr, bytes, keys, order, grid.count, 0, bits));
  state.workspace.resize(bytes);
  check(cub::DeviceRadixSort::SortPairs(raw(state.workspace), bytes, keys, order, grid.count, 0, bits));
  permute<<<blocks(grid.count, WIDE_BLOCK), WIDE_BLOCK>>>(grid, order.Current(), raw(state.sorted));
  state.points.swap(state.sorted);
  grid.points = raw(state.points);
  grid.keys = keys.Current();
  find_starts<<<blocks(state.starts.size(), WIDE_BLOCK), WIDE_BLOCK>>>(grid);
  (state.radii_vary ? list_neighbors<true> : list_neighbors<false>)<<<blocks(grid.count, BLOCK), BLOCK>>>(grid);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

std::uint64_t DenseGrid::pair_count() const {
  std::vector<uint> lengths(state_->grid.count);
  check(cudaMemcpy(lengths.data(), state_->grid.lengths, lengths.size() * sizeof(uint), cudaMemcpyDeviceToHost));
  if (std::ranges::max(lengths) > 4 * state_->grid.most_batches) throw Error("a list of the dense grid overflowed");
  return std::accumulate(lengths.begin(), lengths.end(), std::uint64_t(0)) - lengths.size();
}

}  // namespace octosph
