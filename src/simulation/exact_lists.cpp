#include "simulation/exact_lists.h"

#include <algorithm>
#include <numeric>

#ifdef __linux__
#include <sys/mman.h>
#endif

#include "simulation/slices.h"

namespace octosph {
namespace {

using Ball = SortedSet::Ball;

// The one test that settles ties, whichever back end proposed the pair.
bool are_neighbors(const Ball& a, const Ball& b) {
  const Vec3 offset = a.center - b.center;
  return dot(offset, offset) < std::max(a.squared_radius, b.squared_radius);
}

// A listed pair that fails the test. These are few, so they are noted in place of those that pass.
struct Miss {
  uint seeker;
  uint entry;
};

// Calls `visit(entry, point)` along a seeker's list.
template <class Visit>
void for_entries(const ListReader& lists, uint seeker, const Visit& visit) {
  const uint length = lists.length(seeker);
  uint entry = 0;
  for (; entry + 4 <= length; entry += 4) {
    const uint4 four = lists.batch(seeker, entry / 4);
    visit(entry, four.x);
    visit(entry + 1, four.y);
    visit(entry + 2, four.z);
    visit(entry + 3, four.w);
  }
  if (entry == length) return;
  const uint4 rest = lists.batch(seeker, entry / 4);
  visit(entry, rest.x);
  if (entry + 1 < length) visit(entry + 1, rest.y);
  if (entry + 2 < length) visit(entry + 2, rest.z);
}

// Fresh memory costs a fault for each page, which with small pages takes longer than filling it.
void resize_in_large_pages(std::vector<std::uint32_t>& values, std::size_t count) {
  values.reserve(count);
#ifdef __linux__
  constexpr std::size_t LARGE_PAGE = std::size_t(2) << 20;
  void* start = values.data();
  std::size_t bytes = count * sizeof(std::uint32_t);
  if (std::align(LARGE_PAGE, LARGE_PAGE, start, bytes) != nullptr) {
    madvise(start, bytes / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
  }
#endif
  values.resize(count);
}

}  // namespace

void SortedSet::assign(const PointSet& set, std::span<const uint> order, int threads) {
  ids = order;
  balls.resize(ids.size());
  for_slices(threads, ids.size(), [&](std::size_t begin, std::size_t end) {
    for (std::size_t i = begin; i < end; ++i) {
      const double radius = set.radii.empty() ? set.radius : set.radii[ids[i]];
      balls[i] = {set.points[ids[i]], radius * radius};
    }
  });
}

Neighbors exact_lists(const ListReader& lists, const SortedSet& points, const SortedSet& seekers, int threads) {
  const std::size_t count = seekers.ids.size();
  Neighbors neighbors{std::vector<std::uint64_t>(count + 1), {}};
  std::vector<std::vector<Miss>> misses_by_slice(slice_count(count));
  for_slices(threads, count, [&](std::size_t begin, std::size_t end) {
    std::vector<Miss> misses;
    const Ball* balls = points.balls.data();
    for (auto seeker = uint(begin); seeker < end; ++seeker) {
      const std::size_t earlier = misses.size();
      const Ball own = seekers.balls[seeker];
      for_entries(lists, seeker, [&](uint entry, uint point) {
        if (!are_neighbors(own, balls[point])) [[unlikely]]
          misses.push_back({seeker, entry});
      });
      neighbors.offsets[std::size_t(seekers.ids[seeker]) + 1] = lists.length(seeker) - (misses.size() - earlier);
    }
    misses_by_slice[begin / SLICE_SIZE] = std::move(misses);
  });
  std::inclusive_scan(neighbors.offsets.begin(), neighbors.offsets.end(), neighbors.offsets.begin());

  resize_in_large_pages(neighbors.indices, neighbors.offsets.back());
  for_slices(threads, count, [&](std::size_t begin, std::size_t end) {
    const std::vector<Miss>& misses = misses_by_slice[begin / SLICE_SIZE];
    auto miss = misses.begin();
    const uint* ids = points.ids.data();
    for (auto seeker = uint(begin); seeker < end; ++seeker) {
      uint* to = neighbors.indices.data() + neighbors.offsets[seekers.ids[seeker]];
      const auto has_miss = [&] { return miss != misses.end() && miss->seeker == seeker; };
      if (!has_miss()) {
        for_entries(lists, seeker, [&](uint entry, uint point) { to[entry] = ids[point]; });
        continue;
      }
      for_entries(lists, seeker, [&](uint entry, uint point) {
        if (has_miss() && miss->entry == entry) {
          ++miss;
        } else {
          *to++ = ids[point];
        }
      });
    }
  });
  return neighbors;
}

}  // namespace octosph
