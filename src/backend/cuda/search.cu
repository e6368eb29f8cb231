// A warp walks the tree for its chunk, 32 nodes at a time, and then tests the particles of the leaves that it reached.
#include "backend/cuda/pair_tests.cuh"
#include "backend/cuda/search.cuh"
#include "backend/cuda/warp_lists.cuh"

namespace octosph {
namespace {

constexpr uint WARPS = 4;
constexpr uint LEAST_BLOCKS = 8;

// Up to WIDE_STACK the walk opens four blocks of siblings at a time, which adds up to 28 entries. Beyond it, it opens
// one, which adds up to seven. A walk whose stack is nearly full takes nodes for leaves.
constexpr uint WIDE_STACK = 48;
constexpr uint STACK = 176;

struct WarpMemory {
  Tile tile;
  WarpLists::Memory lists;
  uint stack[STACK];
};

// Floats in the order of ints, and back.
__device__ int ordered(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }
__device__ float warp_highest(float value) { return asfloat(ordered(warp_max(ordered(asint(value))))); }
__device__ float3 warp_highest(float3 v) { return {warp_highest(v.x), warp_highest(v.y), warp_highest(v.z)}; }

// `make_room()` is called when the lists are full, and gives up the search by returning false.
template <class Test, class MakeRoom>
class WarpSearch {
 public:
  __device__ WarpSearch(const SearchJob& job, WarpMemory& memory, uint seeker, WarpLists& lists, MakeRoom make_room)
      : job_(job), memory_(memory), seeker_(seeker), lists_(lists), make_room_(make_room) {}

  __device__ __forceinline__ bool run() {
    for (uint left = __ballot_sync(WHOLE_WARP, seeker_ < job_.count); left != 0;) {
      if (!search_group(left)) return false;
    }
    return true;
  }

 private:
  // Takes the lanes that it serves off `left`.
  __device__ __forceinline__ bool search_group(uint& left) {
    const uint stored = min(seeker_, job_.count - 1);
    const uint4 cell = gather(job_.seeker_cells, stored);
    const uint4 place = gather(job_.seeker_places, stored);
    const int lead = __ffs(left) - 1;
    const int3 leader = cell_in({__shfl_sync(WHOLE_WARP, cell.x, lead), __shfl_sync(WHOLE_WARP, cell.y, lead),
                                 __shfl_sync(WHOLE_WARP, cell.z, lead), 0});
    const bool seeks = (left >> lane() & 1) != 0 && in_group_of(leader, cell_in(cell));
    left &= ~__ballot_sync(WHOLE_WARP, seeks);

    const float3 at = offset_from_cell(job_.space, leader, cell, place);
    const float radius = Test::radius_in(place);
    const float3 nowhere(-1e30f, -1e30f, -1e30f);
    const Reach reach{-warp_highest(seeks ? -at : nowhere), warp_highest(seeks ? at : nowhere),
                      warp_highest(seeks ? radius : 0)};
    const Test test(job_, memory_.tile, reach, seeks, at, radius);
    const uint images = job_.space.periodic == 0 ? 1 : image_count(job_.space);
    for (uint image = 0; image < images; ++image) {
      if (!search_image(test, image == 0 ? leader : leader + image_shift(job_.space, image))) return false;
    }
    return true;
  }

  __device__ __forceinline__ bool search_image(const Test& test, int3 anchor) {
    memory_.stack[lane()] = 0;
    __syncwarp();
    depth_ = 1;
    size_ = 0;
    while (true) {
      const bool ended = walk_on(test, anchor);
      lists_.test_candidates([&](bool valid, uint j) {
        const uint4 place = gather(job_.places, j);
        return test.hits(valid, offset_from_cell(job_.space, anchor, gather(job_.cells, j), place), Test::radius_in(place));
      });
      if (ended) return true;
      if (!make_room_()) return false;
    }
  }

  // False if it stops for want of room.
  __device__ __forceinline__ bool walk_on(const Test& test, int3 anchor) {
    while (true) {
      while (__any_sync(WHOLE_WARP, size_ > 0)) {
        if (!lists_.add_candidates(first_, size_)) return false;
      }
      if (depth_ == 0) return true;
      open_nodes(test, anchor);
    }
  }

  __device__ __forceinline__ void open_nodes(const Test& test, int3 anchor) {
    const uint opened = depth_ > WIDE_STACK ? 1 : min(depth_, 4u);
    const uint index = memory_.stack[depth_ - min(lane() / 8 + 1, opened)] + lane() % 8;
    const Node* node = job_.nodes + index;
    const uint4 low = gather(reinterpret_cast<const uint4*>(node), 0);
    const uint4 high = gather(reinterpret_cast<const uint4*>(node), 1);
    first_ = __ldg(&node->first);
    const uint count = (lane() / 8 < opened) & test.reaches(anchor, index, cell_in(low), cell_in(high)) ? high.w : 0;
    const uint children = count > LEAF_SIZE && depth_ + 32 <= STACK ? low.w : 0;
    size_ = children == 0 ? count : 0;
    depth_ -= opened;
    __syncwarp();
    const uint inner = __ballot_sync(WHOLE_WARP, children != 0);
    uint* top = memory_.stack + depth_ + __popc(inner & ((1u << lane()) - 1));
    depth_ += __popc(inner);
    if (children != 0) *top = children;
    __syncwarp();
  }

  const SearchJob& job_;
  WarpMemory& memory_;
  uint seeker_;
  WarpLists& lists_;
  MakeRoom make_room_;

  uint depth_ = 0;
  uint first_ = 0;  // What is left of this lane's leaf.
  uint size_ = 0;
};

template <class Test, class MakeRoom>
__device__ __forceinline__ bool search_chunk(const SearchJob& job, WarpMemory& memory, uint seeker, WarpLists& lists,
                                             MakeRoom make_room) {
  return WarpSearch<Test, MakeRoom>(job, memory, seeker, lists, make_room).run();
}

// For a chunk whose candidates cannot all be held at once. One search counts, and a second writes.
template <class Test>
__device__ __noinline__ void search_wide(const SearchJob& job, WarpMemory& memory, uint seeker,
                                         unsigned long long* next_row) {
  WarpLists lists(job, memory.lists, seeker);
  ::uint4* out = nullptr;
  uint written = 0;
  const auto append = [&](uint j) {
    (&out[written / 4 * std::size_t(CHUNK)].x)[written % 4] = j;
    ++written;
  };
  const auto flush = [&] {
    if (out != nullptr) lists.expand(append);
    lists.clear();
    return true;
  };
  while (true) {
    search_chunk<Test>(job, memory, seeker, lists, flush);
    flush();
    if (out != nullptr) break;
    out = lists.take_rows(next_row, false);
    if (out == nullptr) return;
  }
  while (written % 4 != 0) append(seeker);
}

template <class Test>
__global__ void __launch_bounds__(WARPS * 32, LEAST_BLOCKS)
    search(const __grid_constant__ SearchJob job, unsigned long long* next_row) {
  __shared__ WarpMemory of_warp[WARPS];
  const uint warp = warp_number();
  const uint first = (blockIdx.x * WARPS + warp) * CHUNK;
  if (first >= job.count) return;
  WarpMemory& memory = of_warp[warp];
  WarpLists lists(job, memory.lists, first + lane());
  if (!search_chunk<Test>(job, memory, first + lane(), lists, [] { return false; })) {
    __syncwarp();
    search_wide<Test>(job, memory, first + lane(), next_row);
  } else if (::uint4* out = lists.take_rows(next_row, true)) {
    lists.write_narrow(out);
  }
}

}  // namespace

void launch_search(const SearchJob& job, unsigned long long* next_row, cudaStream_t stream) {
  const auto kernel = job.node_radii == nullptr ? search<OneRadius> : search<OwnRadii>;
  kernel<<<blocks_for(job.count, WARPS * 32), WARPS * 32, 0, stream>>>(job, next_row);
  check(cudaGetLastError(), "the neighbor search");
}

}  // namespace octosph
