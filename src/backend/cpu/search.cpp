// A large group of seekers walks the tree once, and collects the candidates near its box. It then splits twice, and
// each part keeps the candidates near its own box. The members of the smallest, about a cell's, test all that are left.
#include "backend/cpu/search.h"

#include <cstring>

#include "tree/radii.h"
#include "tree/walk.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/search.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/candidates-inl.h"

HWY_BEFORE_NAMESPACE();
namespace octosph::HWY_NAMESPACE {

static_assert(WIDTH * sizeof(uint4) <= READ_SLACK_BYTES);

// Sizes of groups. The parts run on to the end of a cell, which does not widen their boxes.
constexpr uint LARGE_GROUP = 256;
constexpr uint MIDDLE_GROUP = 36;
constexpr uint SMALL_GROUP = 5;

// A large group ends where the curve jumps: its box is at most this many of its smallest radius wide. That also keeps
// the rounding of its offsets within the margin.
constexpr float WIDEST_GROUP = 10;

constexpr uint RING = std::tuple_size_v<decltype(SearchScratch::lists)>;

HWY_INLINE Record<Wide> load_consecutive(const uint4* records) {
  Record<Wide> wide;
  hn::LoadInterleaved4(BitsTag(), &records->x, wide.x.v, wide.y.v, wide.z.v, wide.w.v);
  return wide;
}

// A box around seekers, and their largest radius.
struct Reach {
  float3 low;
  float3 high;
  float radius;
};

template <bool RADII_VARY>
class BlockSearch {
  using List = Candidates<RADII_VARY>;

 public:
  BlockSearch(const SearchJob& job, std::atomic<std::uint64_t>& next_row, SearchScratch& scratch)
      : job_(job),
        next_row_(next_row),
        lists_(scratch.lists),
        large_(scratch.candidates[0]),
        middle_(scratch.candidates[1]),
        small_(scratch.candidates[2]) {}

  void run(uint begin, uint end) {
    stored_ = begin;
    for (uint first = begin; first < end;) {
      const uint last = large_group_end(first, octosph::min(end, first + LARGE_GROUP));
      search_large_group(first, last);
      first = last;
    }
    if (stored_ < end) store_chunk(end - stored_);
  }

 private:
  [[nodiscard]] float radius_of(uint seeker) const {
    return RADII_VARY ? radius_in(job_.seeker_places[seeker]) : SEARCH_RADIUS;
  }

  [[nodiscard]] uint large_group_end(uint first, uint limit) const {
    int3 low = cell_in(job_.seeker_cells[first]);
    int3 high = low;
    float smallest = radius_of(first);
    uint end = first + 1;
    for (; end < limit; ++end) {
      low = octosph::min(low, cell_in(job_.seeker_cells[end]));
      high = octosph::max(high, cell_in(job_.seeker_cells[end]));
      smallest = octosph::min(smallest, radius_of(end));
      const int3 span = high - low;
      const int cells = octosph::max(span.x, octosph::max(span.y, span.z));
      if (float(cells) > smallest * (WIDEST_GROUP / SEARCH_RADIUS)) break;
    }
    return end;
  }

  [[nodiscard]] uint part_end(uint first, uint size, uint limit) const {
    uint end = octosph::min(first + size, limit);
    const uint4 cell = job_.seeker_cells[end - 1];
    while (end < limit && std::memcmp(&job_.seeker_cells[end], &cell, sizeof(int3)) == 0) ++end;
    return end;
  }

  [[nodiscard]] float3 position_of(uint seeker) const {
    return {x_[seeker - group_first_], y_[seeker - group_first_], z_[seeker - group_first_]};
  }

  [[nodiscard]] Reach reach_of(uint first, uint end) const {
    Reach reach{position_of(first), position_of(first), radius_of(first)};
    for (uint seeker = first + 1; seeker < end; ++seeker) {
      reach.low = octosph::min(reach.low, position_of(seeker));
      reach.high = octosph::max(reach.high, position_of(seeker));
      reach.radius = octosph::max(reach.radius, radius_of(seeker));
    }
    return reach;
  }

  static hn::Mask<FloatTag> is_near(const Reach& reach, const CandidateVector& candidates) {
    const Vector3<Wide> low(reach.low.x, reach.low.y, reach.low.z);
    const Vector3<Wide> high(reach.high.x, reach.high.y, reach.high.z);
    const Vector3<Wide> gap = candidates.at - octosph::min(octosph::max(candidates.at, low), high);
    const Wide own(reach.radius * reach.radius);
    return hn::Lt(dot(gap, gap).v, (RADII_VARY ? max(own, candidates.squared_radius) : own).v);
  }

  void search_large_group(uint first, uint end) {
    const int3 anchor = cell_in(job_.seeker_cells[first]);
    group_first_ = first;
    for (uint n = 0; n < end - first; n += WIDTH) {
      const Vector3<Wide> at = offset_from_cell(job_.space, anchor, load_consecutive(job_.seeker_cells + first + n),
                                                load_consecutive(job_.seeker_places + first + n));
      hn::StoreU(at.x.v, FloatTag(), x_ + n);
      hn::StoreU(at.y.v, FloatTag(), y_ + n);
      hn::StoreU(at.z.v, FloatTag(), z_ + n);
    }
    collect(anchor, reach_of(first, end), end - first);
    if (end - first <= MIDDLE_GROUP) return search_middle_group(large_, first, end);
    while (first < end) {
      const uint last = part_end(first, MIDDLE_GROUP, end);
      narrow(large_, reach_of(first, last), middle_);
      search_middle_group(middle_, std::exchange(first, last), last);
    }
  }

  void search_middle_group(const List& candidates, uint first, uint end) {
    while (first < end) {
      const uint last = part_end(first, SMALL_GROUP, end);
      narrow(candidates, reach_of(first, last), small_);
      search_small_group(std::exchange(first, last), last);
    }
  }

  void search_small_group(uint first, uint end) {
    while (first < end) {
      if (end - first >= 3 && end - first != 4) {
        first = test<3>(first);
      } else if (end - first >= 2) {
        first = test<2>(first);
      } else {
        first = test<1>(first);
      }
      if (first - stored_ >= CHUNK) store_chunk(CHUNK);
    }
  }

  HWY_NOINLINE HWY_FLATTEN void collect(int3 anchor, const Reach reach, uint members) {
    const Space space = job_.space;
    Walk walk = walk_around_box(anchor, reach.low, reach.high, reach.radius);
    // The larger the box, the less it pays to open a node at its edge.
    walk.coarse_count = octosph::max(LEAF_SIZE, members / 2);
    List kept = large_;
    kept.clear();
    while (next_leaf_by_radii(job_.nodes, job_.node_radii, RADII_VARY, space, walk)) {
      const Node leaf = job_.nodes[walk.index];
      kept.make_room(leaf.count);
      for (uint done = 0; done < leaf.count; done += WIDTH) {
        const uint first = leaf.first + done;
        const Record<Wide> places = load_consecutive(job_.places + first);
        const CandidateVector candidates{
            offset_from_cell(space, walk.anchor, load_consecutive(job_.cells + first), places),
            asfloat(WideBits(hn::Add(hn::Iota(BitsTag(), 0), hn::Set(BitsTag(), first)))),
            radius_in(places) * radius_in(places)};
        kept.append(candidates, hn::And(is_near(reach, candidates), hn::FirstN(FloatTag(), leaf.count - done)));
      }
    }
    kept.finish();
    large_ = kept;
  }

  // The lists are copied so that their pointers stay in registers, as a vector's store might change any memory.
  HWY_NOINLINE HWY_FLATTEN static void narrow(const List all, const Reach reach, List& near) {
    near.clear();
    near.make_room(all.size());
    List kept = near;
    for (std::size_t first = 0; first < all.size(); first += WIDTH) {
      const CandidateVector candidates = all.from(first);
      kept.append(candidates, is_near(reach, candidates));
    }
    kept.finish();
    near = kept;
  }

  // Lists the neighbors of several seekers in one sweep, and returns the next seeker.
  // |a - b|^2 < r^2 is tested as |b|^2 - 2 a.b < r^2 - |a|^2.
  template <uint SEEKERS>
  HWY_NOINLINE HWY_FLATTEN uint test(uint first) {
    const List all = small_;
    Vector3<Wide> minus_twice_at[SEEKERS];
    Wide squared_at[SEEKERS];
    Wide limits[SEEKERS];
    WideBits itself[SEEKERS];
    uint* ends[SEEKERS];
    HWY_UNROLL(4)
    for (uint n = 0; n < SEEKERS; ++n) {
      const float3 at = position_of(first + n);
      minus_twice_at[n] = {-2 * at.x, -2 * at.y, -2 * at.z};
      squared_at[n] = dot(at, at);
      limits[n] = radius_of(first + n) * radius_of(first + n) - dot(at, at);
      itself[n] = job_.seeks_own() ? first + n : REMOVED;
      ends[n] = list_with_room(first + n, all.size());
    }
    for (std::size_t next = 0; next < all.size(); next += WIDTH) {
      const CandidateVector candidates = all.from(next);
      const Vector3<Wide>& at = candidates.at;
      const Wide squared = dot(at, at);
      HWY_UNROLL(4)
      for (uint n = 0; n < SEEKERS; ++n) {
        const Wide excess =
            squared + minus_twice_at[n].x * at.x + minus_twice_at[n].y * at.y + minus_twice_at[n].z * at.z;
        const Wide limit = RADII_VARY ? max(limits[n], candidates.squared_radius - squared_at[n]) : limits[n];
        const auto is_itself = hn::Eq(hn::BitCast(BitsTag(), candidates.index_bits.v), itself[n].v);
        const Packer pack(hn::AndNot(hn::RebindMask(FloatTag(), is_itself), hn::Lt(excess.v, limit.v)));
        hn::StoreU(hn::BitCast(BitsTag(), pack(candidates.index_bits.v)), BitsTag(), ends[n]);
        ends[n] += pack.count();
      }
    }
    HWY_UNROLL(4)
    for (uint n = 0; n < SEEKERS; ++n) counts_[(first + n) % RING] = uint(ends[n] - lists_[(first + n) % RING].data());
    return first + SEEKERS;
  }

  uint* list_with_room(uint seeker, std::size_t count) {
    std::vector<uint>& list = lists_[seeker % RING];
    if (HWY_UNLIKELY(list.size() < count + 2 * WIDTH)) list.resize(count + count / 2 + 2 * WIDTH);
    return list.data();
  }

  // Every lane is padded to the chunk's longest list, since a vector runs to the end of its longest.
  HWY_NOINLINE HWY_FLATTEN void store_chunk(uint seekers) {
    const uint base = std::exchange(stored_, stored_ + CHUNK);
    uint* counts = counts_ + base % RING;
    std::fill(counts + seekers, counts + CHUNK, 0);
    const uint rows = batch_count(*std::max_element(counts, counts + CHUNK));
    const std::uint64_t first_row = next_row_.fetch_add(rows, std::memory_order_relaxed);
    if (first_row + rows > job_.row_capacity) return;
    job_.lists.first_rows[base / CHUNK] = uint(first_row);
    std::copy_n(counts, seekers, job_.lists.counts + base);

    const uint* lists[CHUNK];
    for (uint n = 0; n < CHUNK; ++n) {
      uint* list = list_with_room(base + n, 4 * std::size_t(rows));
      const auto itself = hn::Set(BitsTag(), base + octosph::min(n, seekers - 1));
      hn::StoreU(itself, BitsTag(), list + counts[n]);
      hn::StoreU(itself, BitsTag(), list + counts[n] + WIDTH);
      for (uint entry = counts[n] + 2 * WIDTH; entry < 4 * rows; entry += WIDTH)
        hn::StoreU(itself, BitsTag(), list + entry);
      lists[n] = list;
    }
    uint4* batches = job_.lists.batches + first_row * CHUNK;
    for (std::size_t row = 0; row < rows; ++row) {
      HWY_UNROLL(32)
      for (uint n = 0; n < CHUNK; ++n) std::memcpy(&batches[row * CHUNK + n], lists[n] + 4 * row, sizeof(uint4));
    }
  }

  const SearchJob& job_;
  std::atomic<std::uint64_t>& next_row_;
  decltype(SearchScratch::lists)& lists_;
  uint counts_[RING];
  uint stored_ = 0;  // The first seeker whose list is still in the ring.

  List large_;
  List middle_;
  List small_;

  // The large group's positions, from the corner of its first member's cell.
  uint group_first_ = 0;
  float x_[LARGE_GROUP];
  float y_[LARGE_GROUP];
  float z_[LARGE_GROUP];
};

HWY_FLATTEN void search_chunks(const SearchJob& job, uint begin, uint end, std::atomic<std::uint64_t>& next_row,
                               SearchScratch& scratch) {
  if (job.node_radii != nullptr) return BlockSearch<true>(job, next_row, scratch).run(begin, end);
  BlockSearch<false>(job, next_row, scratch).run(begin, end);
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
