#include "fill/containers.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/bounds.h"
#include "fill/random_fill.h"
#include "fill/shared_lists.h"
#include "scene/openings.h"
#include "scene/plane.h"
#include "scene/points.h"

namespace octosph::fill {
namespace {

/// Particles off a perfect lattice need some room to come to rest.
constexpr double fullest_share = 0.99;

/// The solver fits its rest density to confined liquid, which has no free surface.
constexpr double fullest_confined_share = 1.03;
constexpr double narrowest_confinement = 4;  // Spacings.

constexpr RandomFill volume_samples{20'000};
constexpr RandomFill hollow_samples{500};

double free_share(const geometry::Region& container, std::span<const Obstacle> solids) {
  if (solids.empty()) return 1;
  const auto samples = random_points(container, volume_samples);
  if (!samples) return 1;
  const std::vector<bool> kept = cull(*samples, solids).kept;
  return static_cast<double>(std::count(kept.begin(), kept.end(), true)) / static_cast<double>(kept.size());
}

/// The period that the hull runs through from end to end, along its axis `own`.
std::optional<Interval> period_spanned(const Scene& scene, const geometry::Block& hull, int own) {
  const Box bounds = padded(hull.bounds(), geometry::Region::tolerance * scene.spacing);
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Interval>& period = scene.periodic[axis];
    const bool aligned = std::abs(hull.axes[own][axis]) > 1 - 1e-9;
    if (period && aligned && bounds.min[axis] <= period->min && bounds.max[axis] >= period->max) return period;
  }
  return std::nullopt;
}

struct Held {
  double depth = 0;
  std::uint32_t scatter = 0;  ///< Spreads the losses over a level layer.
  std::size_t fluid = 0;
  std::size_t particle = 0;

  /// Whether it is left out sooner. No two have the same `scatter`.
  bool operator<(const Held& other) const { return std::tie(depth, scatter) < std::tie(other.depth, other.scatter); }
};

std::vector<Held> held_by(const geometry::Region& container, const std::vector<std::vector<Vec3>>& fluids, Vec3 down,
                          Ranks& ranks) {
  const Obstacle inside = [&](const Box& box) { return container.side_of(geometry::block_of(box)); };
  std::vector<Held> held;
  std::uint64_t in_earlier_fluids = 0;
  for (std::size_t fluid = 0; fluid < fluids.size(); ++fluid) {
    const std::vector<bool> outside = cull(fluids[fluid], {&inside, 1}).kept;
    const Stretch stretch = stretch_of(std::ranges::count(outside, false), ranks);
    auto number = static_cast<std::uint32_t>(in_earlier_fluids + stretch.first);
    in_earlier_fluids += stretch.whole;
    for (std::size_t particle = 0; particle < outside.size(); ++particle) {
      if (outside[particle]) continue;
      const std::uint32_t scatter = number++ * 0x9e3779b9U;
      held.push_back({dot(fluids[fluid][particle], down), scatter, fluid, particle});
    }
  }
  return held;
}

/// This rank's among the `count` highest of all ranks. It reorders `held`.
std::span<Held> highest_of(std::span<Held> held, std::ptrdiff_t count, Ranks& ranks) {
  // Those before `first` are among them, and those from `last` on are not. The rest are split at a median of medians.
  auto first = held.begin();
  auto last = first + std::min(count, std::ssize(held));
  std::nth_element(first, last, held.end());
  while (ranks.sum(last - held.begin()) > count) {
    const auto median = first + (last - first) / 2;
    std::nth_element(first, median, last);
    std::vector<Held> medians = ranks.join(first == last ? std::vector<Held>() : std::vector{*median});
    std::sort(medians.begin(), medians.end());
    const Held pivot = medians[medians.size() / 2];
    const auto split = std::partition(first, last, [&](const Held& one) { return one < pivot; });
    if (ranks.sum(split - held.begin()) >= count) {
      last = split;
    } else {
      first = std::partition(split, last, [&](const Held& one) { return !(pivot < one); });
    }
  }
  return {held.begin(), last};
}

bool confines_all_liquid(const Scene& scene, const geometry::Region& container,
                         const std::vector<std::vector<Vec3>>& fluids, std::size_t held, Ranks& ranks) {
  std::size_t all = 0;
  for (const auto& particles : fluids) all += particles.size();
  const Vec3 size = container.hull().size;
  return !ranks.any(held < all) && std::min({size.x, size.y, size.z}) >= narrowest_confinement * scene.spacing &&
         std::ranges::none_of(scene.fluids, [](const Fluid& fluid) { return fluid.random.has_value(); });
}

/// Of the six directions along the hull's axes, how many lead from the point to the region.
int walls_around(const geometry::Region& region, Vec3 point) {
  const geometry::Block& hull = region.hull();
  int walls = 0;
  for (int axis = 0; axis < 3; ++axis) {
    geometry::Block ray{point, hull.axes};
    ray.size[axis] = hull.size[axis];
    walls += region.side_of(ray) != geometry::Side::outside ? 1 : 0;
    ray.corner = point - hull.axes[axis] * hull.size[axis];
    walls += region.side_of(ray) != geometry::Side::outside ? 1 : 0;
  }
  return walls;
}

}  // namespace

std::optional<double> closed_volume(const Scene& scene, const geometry::Region& container,
                                    std::span<const std::string> open) {
  const auto vents = [&](const Opening& opening) {
    const Box place = padded({opening.center, opening.center}, scene.spacing);
    return scene::holds_pressure(opening) && container.side_of(geometry::block_of(place)) != geometry::Side::outside;
  };
  if (std::ranges::any_of(scene.openings, vents)) return std::nullopt;
  const geometry::Block& hull = container.hull();
  const bool is_box = container.kind() == geometry::Region::Kind::box;
  const bool is_cylinder = container.kind() == geometry::Region::Kind::cylinder;
  double volume = container.volume();
  std::array<bool, 3> shut{};
  for (int own = 0; own < 3; ++own) {
    if (!is_box && !(is_cylinder && own == 2)) continue;
    const std::optional<Interval> period = period_spanned(scene, hull, own);
    shut[own] = period.has_value();
    if (period) volume *= (period->max - period->min) / hull.size[own];
  }
  const auto is_shut = [&](const std::string& face) { return shut[is_box ? face.back() - 'x' : 2]; };
  return std::ranges::all_of(open, is_shut) ? std::optional(volume) : std::nullopt;
}

Overflow remove_overflow(const Scene& scene, const geometry::Region& container, double volume,
                         std::span<const Obstacle> solids, std::vector<std::vector<Vec3>>& fluids, Ranks& ranks) {
  const Box bounds = container.hull().bounds();
  const auto is_nearby = [&](Vec3 point) { return overlaps(bounds, {point, point}); };
  double nearby = 0;
  for (const auto& points : fluids) nearby += static_cast<double>(std::ranges::count_if(points, is_nearby));
  nearby = ranks.sum(nearby);
  if (nearby == 0) return {};
  const double capacity =
      scene::slab_share(scene) * volume * free_share(container, solids) / std::pow(scene.spacing, 3);
  const double most = std::max(1.0, std::floor(fullest_share * capacity));
  if (nearby <= most) return {};

  std::vector<Held> held = held_by(container, fluids, scene.gravity, ranks);
  const auto count = static_cast<double>(ranks.sum(held.size()));
  const bool fits_exactly = std::abs(count - capacity) < 1e-6 * capacity;
  if (count <= most || fits_exactly) return {};
  if (count <= fullest_confined_share * capacity && confines_all_liquid(scene, container, fluids, held.size(), ranks))
    return {};

  const auto points = static_cast<double>(
      ranks.sum(std::erase_if(held, [&](const Held& one) { return scene::has_points(scene.fluids[one.fluid]); })));
  const auto excess = static_cast<std::ptrdiff_t>(count - std::max(most, points));
  for (const Held& one : highest_of(held, excess, ranks)) fluids[one.fluid][one.particle].x = HUGE_VAL;
  for (auto& particles : fluids) std::erase_if(particles, [](Vec3 point) { return point.x == HUGE_VAL; });
  return {static_cast<std::uint64_t>(excess), static_cast<std::uint64_t>(std::max(0.0, points - std::round(capacity)))};
}

bool lies_in_hollow(const geometry::Region& fluid, const geometry::Region& container, int dimensions) {
  if (container.kind() != geometry::Region::Kind::mesh) return false;
  const Box both = intersection(fluid.hull().bounds(), container.hull().bounds());
  const Vec3 size = both.max - both.min;
  if (std::min({size.x, size.y, size.z}) <= 0) return false;
  const auto samples = random_points(geometry::Region(Shape{both}, 0), hollow_samples);
  if (!samples) return false;
  int inside = 0;
  int in_hollow = 0;
  for (const Vec3 point : *samples) {
    if (fluid.side_of({point}) != geometry::Side::inside) continue;
    if (container.side_of({point}) != geometry::Side::outside) {
      ++inside;
    } else if (walls_around(container, point) >= 2 * dimensions - 1) {
      ++in_hollow;
    }
  }
  return 4 * in_hollow > inside;
}

}  // namespace octosph::fill
