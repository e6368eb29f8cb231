#include "octosph/neighbor_search.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "backend/backends.h"
#include "core/coordinates.h"
#include "core/list_layout.h"
#include "octosph/error.h"
#include "tree/octree.h"

namespace octosph {
namespace {

constexpr std::size_t MAX_POINTS = std::size_t(1) << 31;

// Points that spread over more radii than this are folded onto a ring that long, as cell numbers could not count
// them. What the fold brings together, the exact test parts again.
constexpr double WIDEST_SPREAD = 1 << 28;

// The one test that settles ties, whichever back end proposed the pair. The range of radii keeps it from overflowing.
constexpr Interval RADII{1e-150, 1e150};
bool are_neighbors(Vec3 a, Vec3 b, double radius) { return dot(a - b, a - b) < radius * radius; }

Box checked_box(std::span<const Vec3> points) {
  Box box{points.front(), points.front()};
  for (std::size_t index = 0; index < points.size(); ++index) {
    const Vec3 point = points[index];
    for (int axis = 0; axis < 3; ++axis) {
      if (!std::isfinite(point[axis])) {
        throw InputError(fmt::format("point {} is not finite: ({}, {}, {})", index, point.x, point.y, point.z));
      }
      box.min[axis] = std::min(box.min[axis], point[axis]);
      box.max[axis] = std::max(box.max[axis], point[axis]);
    }
  }
  return box;
}

}  // namespace

struct NeighborSearch::State {
  explicit State(const BackendOptions& options) : device(open_device(options)), tree(*device, options.tree) {}

  void build_tree(std::span<const Vec3> points, double radius) {
    const Box box = checked_box(points);
    const double ring = WIDEST_SPREAD * radius;
    std::array<std::optional<Interval>, 3> folded;
    for (int axis = 0; axis < 3; ++axis) {
      if (box.max[axis] - box.min[axis] > ring) folded[axis] = Interval{0, ring};
    }
    const Coordinates coordinates(radius / SUPPORT, folded, box.min);

    std::vector<uint4> cell_records(points.size());
    std::vector<uint4> place_records(points.size());
    for (std::size_t index = 0; index < points.size(); ++index) {
      Vec3 point = points[index];
      for (int axis = 0; axis < 3; ++axis) {
        if (folded[axis]) point[axis] = std::fmod(point[axis], ring);
      }
      const Position position = coordinates.position(point);
      cell_records[index] = cell_record(position, uint(index));
      place_records[index] = place_record(position, 0);
    }
    cells.assign(cell_records);
    places.assign(place_records);
    spare.reserve(points.size());

    const Extent extent = extent_of(cell_records);
    tree.build(coordinates.space(), extent, {extent.count, cells, places, {}, spare});
  }

  [[nodiscard]] Neighbors exact_lists(std::span<const Vec3> points, double radius) const {
    const auto count = uint(points.size());
    const Octree::HostLists lists = tree.read_lists(count);
    std::vector<uint> ids(count);
    std::ranges::transform(cells.read(count), ids.begin(), &uint4::w);
    std::vector<Vec3> sorted(count);
    std::ranges::transform(ids, sorted.begin(), [&](uint id) { return points[id]; });

    // Lists are sifted in curve order, where neighbors are near in memory, and only then put in the caller's.
    std::size_t listed = 1;
    for (uint i = 0; i < count; ++i) listed += lists.length(i);
    std::vector<uint> sifted(listed);
    Neighbors neighbors{std::vector<std::uint64_t>(std::size_t(count) + 1), {}};
    std::size_t kept = 0;
    for (uint i = 0; i < count; ++i) {
      const std::size_t start = kept;
      for (uint batch = 0; batch < batch_count(lists.length(i)); ++batch) {
        const uint4 four = lists.batch(i, batch);
        for (const uint j : {four.x, four.y, four.z, four.w}) {
          sifted[kept] = ids[j];
          kept += std::size_t(j != i) & std::size_t(are_neighbors(sorted[i], sorted[j], radius));
        }
      }
      neighbors.offsets[std::size_t(ids[i]) + 1] = kept - start;
    }
    std::inclusive_scan(neighbors.offsets.begin(), neighbors.offsets.end(), neighbors.offsets.begin());

    neighbors.indices.resize(kept);
    const uint* from = sifted.data();
    for (const uint id : ids) {
      const std::size_t size = neighbors.of(id).size();
      std::copy_n(from, size, neighbors.indices.data() + neighbors.offsets[id]);
      from += size;
    }
    return neighbors;
  }

  std::unique_ptr<Device> device;
  Octree tree;
  Buffer<uint4> cells{*device};
  Buffer<uint4> places{*device};
  Buffer<uint4> spare{*device};
};

NeighborSearch::NeighborSearch(const BackendOptions& options) : state_(std::make_unique<State>(options)) {}
NeighborSearch::NeighborSearch(NeighborSearch&&) noexcept = default;
NeighborSearch& NeighborSearch::operator=(NeighborSearch&&) noexcept = default;
NeighborSearch::~NeighborSearch() = default;

Neighbors NeighborSearch::find(std::span<const Vec3> points, double radius) {
  if (!(radius >= RADII.min && radius <= RADII.max)) {
    throw InputError(fmt::format("the radius must be from {} to {}, not {}", RADII.min, RADII.max, radius));
  }
  if (points.size() > MAX_POINTS) {
    throw InputError(fmt::format("{} points are more than the limit of {}", points.size(), MAX_POINTS));
  }
  if (points.empty()) return {{0}, {}};
  state_->build_tree(points, radius);
  return state_->exact_lists(points, radius);
}

DeviceInfo NeighborSearch::device() const { return state_->device->info(); }

std::uint64_t NeighborSearch::peak_memory_bytes() const { return state_->device->peak_bytes(); }

}  // namespace octosph
