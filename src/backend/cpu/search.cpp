// A group of particles walks the tree once and collects the candidates near its box. Then each member tests them all,
// a vector at a time.
#include "backend/cpu/search.h"

#include <bit>
#include <cstring>

#include "tree/walk.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/search.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace octosph::HWY_NAMESPACE {

static_assert(WIDTH * sizeof(uint4) <= READ_SLACK_BYTES);

constexpr float SQUARED_RADIUS = SEARCH_RADIUS * SEARCH_RADIUS;

template <class T>
HWY_INLINE void make_room(std::vector<T>& values, std::size_t count) {
  if (HWY_UNLIKELY(values.size() < count)) values.resize(2 * count);
}

HWY_INLINE Record<Wide> load_consecutive(const uint4* records) {
  Record<Wide> wide;
  hn::LoadInterleaved4(BitsTag(), &records->x, wide.x.v, wide.y.v, wide.z.v, wide.w.v);
  return wide;
}

// Returns how many candidates there are. They are followed by a vector of ones that nothing is near.
HWY_INLINE uint collect_candidates(const SearchJob& job, Walk walk, SearchScratch& scratch) {
  const FloatTag floats;
  const BitsTag bits;
  const Vector3<Wide> low(walk.box_low.x, walk.box_low.y, walk.box_low.z);
  const Vector3<Wide> high(walk.box_high.x, walk.box_high.y, walk.box_high.z);
  uint kept = 0;
  walk.coarse_count = LEAF_SIZE;
  while (next_leaf(job.nodes, job.space, walk)) {
    const Node& leaf = job.nodes[walk.index];
    const std::size_t room = std::size_t(kept) + leaf.count + 2 * std::size_t(WIDTH);
    if (HWY_UNLIKELY(scratch.candidates.size() < room)) {
      for (std::vector<float>* values : {&scratch.x, &scratch.y, &scratch.z, &scratch.squared})
        values->resize(2 * room);
      scratch.candidates.resize(2 * room);
    }
    for (uint done = 0; done < leaf.count; done += WIDTH) {
      const uint first = leaf.first + done;
      const Vector3<Wide> at = offset_from_cell(job.space, walk.anchor, load_consecutive(job.cells + first),
                                                load_consecutive(job.places + first));
      const Vector3<Wide> gap = at - octosph::min(octosph::max(at, low), high);
      const auto keep = hn::And(hn::Lt(dot(gap, gap).v, Wide(SQUARED_RADIUS).v), hn::FirstN(floats, leaf.count - done));
      hn::StoreU(hn::Compress(at.x.v, keep), floats, &scratch.x[kept]);
      hn::StoreU(hn::Compress(at.y.v, keep), floats, &scratch.y[kept]);
      hn::StoreU(hn::Compress(at.z.v, keep), floats, &scratch.z[kept]);
      hn::StoreU(hn::Compress(dot(at, at).v, keep), floats, &scratch.squared[kept]);
      hn::StoreU(hn::Compress(hn::Add(hn::Iota(bits, 0), hn::Set(bits, first)), hn::RebindMask(bits, keep)), bits,
                 &scratch.candidates[kept]);
      kept += uint(hn::CountTrue(floats, keep));
    }
  }
  for (std::vector<float>* values : {&scratch.x, &scratch.y, &scratch.z}) {
    hn::StoreU(hn::Zero(floats), floats, &(*values)[kept]);
  }
  hn::StoreU(hn::Set(floats, 1e30f), floats, &scratch.squared[kept]);
  return kept;
}

// |a - b|^2 < r^2 is tested as |b|^2 - 2 a.b < r^2 - |a|^2. Returns how many it wrote to `found`.
HWY_INLINE uint test_candidates(const SearchScratch& scratch, uint candidates, uint particle, float3 at,
                                uint* HWY_RESTRICT found) {
  const FloatTag floats;
  const BitsTag bits;
  const auto x = hn::Set(floats, -2 * at.x);
  const auto y = hn::Set(floats, -2 * at.y);
  const auto z = hn::Set(floats, -2 * at.z);
  const auto limit = hn::Set(floats, SQUARED_RADIUS - dot(at, at));
  const float* xs = scratch.x.data();
  const float* ys = scratch.y.data();
  const float* zs = scratch.z.data();
  const float* squares = scratch.squared.data();
  const uint* indices = scratch.candidates.data();
  std::size_t count = 0;
  for (std::size_t c = 0; c < candidates; c += WIDTH) {
    auto excess = hn::MulAdd(x, hn::LoadU(floats, xs + c), hn::LoadU(floats, squares + c));
    excess = hn::MulAdd(z, hn::LoadU(floats, zs + c), hn::MulAdd(y, hn::LoadU(floats, ys + c), excess));
    const auto index = hn::LoadU(bits, indices + c);
    const auto near = hn::AndNot(hn::Eq(index, hn::Set(bits, particle)), hn::RebindMask(bits, hn::Lt(excess, limit)));
    hn::StoreU(hn::Compress(index, near), bits, found + count);
    count += hn::CountTrue(bits, near);
  }
  return uint(count);
}

struct ChunkLists {
  std::size_t starts[CHUNK] = {};  // In SearchScratch::found. Each list is padded to whole batches.
  uint counts[CHUNK] = {};
  std::size_t used = 0;
};

HWY_INLINE void search_group(const SearchJob& job, uint base, uint members, ChunkLists& lists, SearchScratch& scratch) {
  const int3 anchor = cell_in(job.cells[base + std::countr_zero(members)]);
  float3 at[CHUNK];
  float3 low(1e30f, 1e30f, 1e30f);
  float3 high = -low;
  for (uint rest = members; rest != 0; rest &= rest - 1) {
    const int n = std::countr_zero(rest);
    at[n] = offset_from_cell(job.space, anchor, job.cells[base + n], job.places[base + n]);
    low = octosph::min(low, at[n]);
    high = octosph::max(high, at[n]);
  }
  const uint candidates = collect_candidates(job, walk_around_box(anchor, low, high, SEARCH_RADIUS), scratch);
  for (uint rest = members; rest != 0; rest &= rest - 1) {
    const int n = std::countr_zero(rest);
    make_room(scratch.found, lists.used + candidates + WIDTH + 4);
    uint* found = scratch.found.data() + lists.used;
    const uint count = test_candidates(scratch, candidates, base + n, at[n], found);
    for (uint spare = 0; spare < 4; ++spare) found[count + spare] = base + n;
    lists.starts[n] = lists.used;
    lists.counts[n] = count;
    lists.used += 4 * std::size_t(batch_count(count) + 1);
  }
}

// Every lane is padded to the chunk's longest list, since a vector runs to the end of its longest.
HWY_INLINE void store_chunk(const SearchJob& job, uint base, const ChunkLists& lists, const SearchScratch& scratch,
                            std::atomic<std::uint64_t>& next_row) {
  const uint rows = batch_count(*std::max_element(lists.counts, lists.counts + CHUNK));
  const std::uint64_t first_row = next_row.fetch_add(rows, std::memory_order_relaxed);
  if (first_row + rows > job.row_capacity) return;
  job.lists.first_rows[base / CHUNK] = uint(first_row);
  for (uint n = 0; n < CHUNK; ++n) {
    const uint self = octosph::min(base + n, job.count - 1);
    if (base + n < job.count) job.lists.counts[self] = lists.counts[n];
    uint4* batches = job.lists.batches + first_row * CHUNK + n;
    const uint4 padding(self, self, self, self);
    const uint own_rows = batch_count(lists.counts[n]);
    for (std::size_t row = 0; row < rows; ++row) {
      const uint* four = row < own_rows ? &scratch.found[lists.starts[n] + 4 * row] : &padding.x;
      std::memcpy(&batches[row * CHUNK], four, sizeof(uint4));
    }
  }
}

HWY_FLATTEN void search_chunks(const SearchJob& job, uint begin, uint end, std::atomic<std::uint64_t>& next_row,
                               SearchScratch& scratch) {
  for (uint base = begin; base < end; base += CHUNK) {
    ChunkLists lists;
    for (uint left = ~0u >> (CHUNK - octosph::min(CHUNK, end - base)); left != 0;) {
      const int3 leader = cell_in(job.cells[base + std::countr_zero(left)]);
      uint members = 0;
      for (uint rest = left; rest != 0; rest &= rest - 1) {
        const int n = std::countr_zero(rest);
        members |= uint(in_group_of(leader, cell_in(job.cells[base + n]))) << n;
      }
      search_group(job, base, members, lists, scratch);
      left &= ~members;
    }
    store_chunk(job, base, lists, scratch, next_row);
  }
}

}  // namespace octosph::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace octosph {

HWY_EXPORT(search_chunks);

void search_block(const SearchJob& job, uint begin, uint end, std::atomic<std::uint64_t>& next_row,
                  SearchScratch& scratch) {
  HWY_DYNAMIC_DISPATCH(search_chunks)(job, begin, end, next_row, scratch);
}

}  // namespace octosph
#endif
