// A warp walks the tree for its chunk, 32 nodes at a time, and keeps the particles near the chunk's box as candidates.
// Each lane tests them all and notes its hits as bits. Only then, with their number known, does the warp take rows
// and expand the bits, in step, so that the stores coalesce.
#include "backend/cuda/search.cuh"

namespace octosph {
namespace {

constexpr uint WARPS = 4;
constexpr float SQUARED_RADIUS = SEARCH_RADIUS * SEARCH_RADIUS;

// The candidates that a warp holds at once. A chunk with more walks twice: to count, then to write.
constexpr uint HELD_WORDS = 16;
constexpr uint HELD = HELD_WORDS * 32;

// Up to WIDE_STACK the walk opens four blocks of siblings at a time, which adds up to 28 entries. Beyond it, it opens
// one, which adds up to seven for each of the device builder's 32 levels. The host builder's tree may be deeper, so a
// walk whose stack is nearly full takes nodes for leaves.
constexpr uint WIDE_STACK = 64;
constexpr uint STACK = WIDE_STACK + 28 + 7 * 32;

struct WarpMemory {
  float4 untested[64];  // A ring: position, and its square.
  uint candidates[HELD + 32];
  uint hits[HELD_WORDS][32];  // The first candidate of a word is its highest bit.
  uint stack[STACK];
};

// Floats in the order of ints, and back.
__device__ int ordered(int bits) { return bits < 0 ? bits ^ 0x7fffffff : bits; }
__device__ float warp_highest(float value) { return asfloat(ordered(warp_max(ordered(asint(value))))); }
__device__ float3 warp_highest(float3 v) { return {warp_highest(v.x), warp_highest(v.y), warp_highest(v.z)}; }

class WarpSearch {
 public:
  __device__ WarpSearch(const SearchJob& job, WarpMemory& memory, uint particle)
      : job_(job), memory_(memory), particle_(particle), lane_(particle % 32) {}

  __device__ __forceinline__ void run(unsigned long long* next_row) {
    // The loop keeps the walk to one copy of its code.
    for (bool again = true; again;) {
      walk_groups();
      again = spilled_ && out_ == nullptr;
      if (out_ == nullptr) {
        count_hits();
        if (!take_rows(next_row)) return;
      }
      if (!again) expand_hits();
      kept_ = tested_ = 0;
    }
    while (written_ % 4 != 0) append(particle_);
  }

 private:
  __device__ __forceinline__ void walk_groups() {
    const uint stored = min(particle_, job_.count - 1);
    const uint4 cell = gather(job_.cells, stored);
    const uint4 place = gather(job_.places, stored);
    for (uint left = __ballot_sync(WHOLE_WARP, particle_ < job_.count); left != 0;) {
      const int lead = __ffs(left) - 1;
      const int3 leader = cell_in({__shfl_sync(WHOLE_WARP, cell.x, lead), __shfl_sync(WHOLE_WARP, cell.y, lead),
                                   __shfl_sync(WHOLE_WARP, cell.z, lead), 0});
      const bool member = (left >> lane_ & 1) != 0 && in_group_of(leader, cell_in(cell));
      left &= ~__ballot_sync(WHOLE_WARP, member);

      const float3 at = offset_from_cell(job_.space, leader, cell, place);
      const float3 nowhere(-1e30f, -1e30f, -1e30f);
      high_ = warp_highest(member ? at : nowhere);
      low_ = -warp_highest(member ? -at : nowhere);
      minus_twice_at_ = member ? at * -2.0f : float3(0, 0, 0);
      excess_at_origin_ = member ? dot(at, at) - SQUARED_RADIUS : 1e30f;

      for (uint image = 0; image < image_count(job_.space); ++image) walk(leader + image_shift(job_.space, image));
      if (kept_ > tested_) test_word(kept_ - tested_);
      kept_ = tested_;
    }
  }

  __device__ __forceinline__ void walk(int3 anchor) {
    if (lane_ == 0) memory_.stack[0] = 0;
    __syncwarp();
    for (uint depth = 1; depth > 0;) {
      const uint opened = depth > WIDE_STACK ? 1 : min(depth, 4u);
      uint children = 0;
      uint first = 0;
      uint size = 0;
      if (lane_ / 8 < opened) {
        const Node* node = job_.nodes + memory_.stack[depth - 1 - lane_ / 8] + lane_ % 8;
        const uint4 low = gather(reinterpret_cast<const uint4*>(node), 0);
        const uint4 high = gather(reinterpret_cast<const uint4*>(node), 1);
        first = __ldg(&node->first);
        if (high.w > 0 &&
            squared_gap_to_cells(job_.space, anchor, low_, high_, cell_in(low), cell_in(high)) < SQUARED_RADIUS) {
          children = high.w > LEAF_SIZE && depth + 32 <= STACK ? low.w : 0;
          size = children == 0 ? high.w : 0;
        }
      }
      depth -= opened;
      __syncwarp();
      const uint inner = __ballot_sync(WHOLE_WARP, children != 0);
      if (children != 0) memory_.stack[depth + rank_in(inner)] = children;
      depth += __popc(inner);
      __syncwarp();
      if (__any_sync(WHOLE_WARP, size > 0)) visit_leaves(anchor, first, size);
    }
  }

  // Deals the particles of the lanes' leaves out evenly.
  __device__ __forceinline__ void visit_leaves(int3 anchor, uint first, uint size) {
    uint end = size;
    for (uint apart = 1; apart < 32; apart *= 2) {
      const uint before = __shfl_up_sync(WHOLE_WARP, end, apart);
      if (lane_ >= apart) end += before;
    }
    const uint total = __shfl_sync(WHOLE_WARP, end, 31);
    const uint shift = first - (end - size);
    for (uint dealt = 0; dealt < total; dealt += 32) {
      const uint turn = min(dealt + lane_, total - 1);
      uint leaf = 0;
#pragma unroll
      for (uint half = 16; half > 0; half /= 2) {
        if (__shfl_sync(WHOLE_WARP, end, leaf + half - 1) <= turn) leaf += half;
      }
      const uint j = __shfl_sync(WHOLE_WARP, shift, leaf) + turn;
      const float3 at = offset_from_cell(job_.space, anchor, gather(job_.cells, j), gather(job_.places, j));
      const float3 gap = at - min(max(at, low_), high_);
      const bool keep = dealt + lane_ < total && dot(gap, gap) < SQUARED_RADIUS;
      const uint keepers = __ballot_sync(WHOLE_WARP, keep);
      if (keep) {
        const uint slot = kept_ + rank_in(keepers);
        memory_.candidates[slot] = j;
        memory_.untested[slot % 64] = {at.x, at.y, at.z, dot(at, at)};
      }
      kept_ += __popc(keepers);
      __syncwarp();
      if (kept_ - tested_ >= 32) test_word(32);
    }
  }

  // |a - b|^2 - r^2 = |b|^2 - 2 a.b + (|a|^2 - r^2), whose sign is shifted into the word.
  __device__ __forceinline__ void test_word(uint valid) {
    const float4* others = memory_.untested + tested_ % 64;
    uint word = 0;
#pragma unroll
    for (uint c = 0; c < 32; ++c) {
      const float4 other = others[c];
      const float3 a = minus_twice_at_;
      const float excess = fmaf(a.x, other.x, fmaf(a.y, other.y, fmaf(a.z, other.z, other.w + excess_at_origin_)));
      word = __funnelshift_l(asuint(excess), word, 1);
    }
    uint* hits = memory_.hits[tested_ / 32];
    hits[lane_] = word & WHOLE_WARP << (32 - valid);
    __syncwarp();
    // A candidate from this chunk is not its own neighbor.
    const uint owner = memory_.candidates[tested_ + lane_] - (particle_ - lane_);
    if (lane_ < valid && owner < 32) atomicAnd(&hits[owner], ~(0x80000000u >> lane_));
    __syncwarp();
    tested_ += 32;
    if (tested_ == HELD) spill();
  }

  __device__ __forceinline__ void spill() {
    spilled_ = true;
    if (out_ == nullptr) {
      count_hits();
    } else {
      expand_hits();
    }
    const uint waiting = memory_.candidates[HELD + lane_];
    __syncwarp();
    memory_.candidates[lane_] = waiting;
    __syncwarp();
    kept_ = max(kept_, HELD) - HELD;
    tested_ = 0;
  }

  __device__ __forceinline__ void count_hits() {
    for (uint word = 0; word < tested_ / 32; ++word) count_ += __popc(memory_.hits[word][lane_]);
  }

  __device__ __forceinline__ bool take_rows(unsigned long long* next_row) {
    const uint rows = batch_count(uint(warp_max(int(count_))));
    unsigned long long first_row = 0;
    if (lane_ == 0) first_row = atomicAdd(next_row, rows);
    first_row = __shfl_sync(WHOLE_WARP, first_row, 0);
    if (first_row + rows > job_.row_capacity) return false;
    if (lane_ == 0) job_.lists.first_rows[particle_ / CHUNK] = uint(first_row);
    if (particle_ < job_.count) job_.lists.counts[particle_] = count_;
    out_ = job_.lists.batches + first_row * CHUNK + lane_;
    return true;
  }

  __device__ __forceinline__ void expand_hits() {
    uint words_with_hits = 0;
    for (uint word = 0; word < tested_ / 32; ++word) words_with_hits |= uint(memory_.hits[word][lane_] != 0) << word;
    uint bits = 0;
    const uint* candidates = memory_.candidates;
    while ((bits | words_with_hits) != 0) {
      if (bits == 0) {
        const uint word = __ffs(words_with_hits) - 1;
        words_with_hits &= words_with_hits - 1;
        bits = memory_.hits[word][lane_];
        candidates = memory_.candidates + word * 32;
      }
      const uint bit = __clz(bits);
      bits ^= 0x80000000u >> bit;
      append(candidates[bit]);
    }
    __syncwarp();
  }

  __device__ __forceinline__ void append(uint j) {
    batch_ = {batch_.y, batch_.z, batch_.w, j};
    if (++written_ % 4 != 0) return;
    *reinterpret_cast<::uint4*>(out_) = batch_;
    out_ += CHUNK;
  }

  __device__ uint rank_in(uint lanes) const { return __popc(lanes & ((1u << lane_) - 1)); }

  const SearchJob& job_;
  WarpMemory& memory_;
  uint particle_;
  uint lane_;

  float3 low_;  // The group's box, from its leader's cell.
  float3 high_;
  float3 minus_twice_at_;
  float excess_at_origin_;

  uint kept_ = 0;
  uint tested_ = 0;
  bool spilled_ = false;
  uint count_ = 0;

  uint4* out_ = nullptr;  // Null until the rows are taken.
  ::uint4 batch_ = {};
  uint written_ = 0;
};

__global__ void __launch_bounds__(WARPS * 32)
    search(const __grid_constant__ SearchJob job, unsigned long long* next_row) {
  __shared__ WarpMemory memory[WARPS];
  const uint particle = blockIdx.x * WARPS * 32 + threadIdx.x;
  if (particle / 32 * 32 < job.count) WarpSearch(job, memory[threadIdx.x / 32], particle).run(next_row);
}

}  // namespace

void launch_search(const SearchJob& job, unsigned long long* next_row, cudaStream_t stream) {
  search<<<blocks_for(job.count, WARPS * 32), WARPS * 32, 0, stream>>>(job, next_row);
  check(cudaGetLastError(), "the neighbor search");
}

}  // namespace octosph
