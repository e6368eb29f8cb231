#include "fill/point_fill.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <random>
#include <tuple>
#include <utility>

#include "formats/particle_files.h"
#include "geometry/transform.h"
#include "scene/plane.h"
#include "scene/problem.h"

namespace octosph::fill {
namespace {

/// The typical distances between points, in spacings, that liquid near its rest density can have.
constexpr Interval usual_distance{0.85, 1.2};

/// Fewer points than this are mostly edge, and show no typical distance.
constexpr std::size_t fewest_to_judge = 27;

/// The middle of a lattice's cell is farther than `least_gap` from all its points. So a place is also taken if liquid
/// fills this share of the space within `crowding_reach` spacings. Where one point is missing, it fills a half.
constexpr double crowded_share = 0.7;
constexpr double crowding_reach = 1.5;

/// In spacings: enough for coordinates that were stored as 32-bit floats near the origin.
constexpr double seam_tolerance = 2e-6;

/// The distance to the fourth nearest point, or in a plane the third, is close to the spacing: in a lattice, in liquid
/// and in a random cloud.
double typical_distance(const geometry::PointTree& tree, int dimensions) {
  std::array<double, 501> distances{};
  std::mt19937_64 generator;
  for (double& distance : distances) {
    std::vector<double> nearest(dimensions + 2, HUGE_VAL);  // With the point itself.
    tree.search(tree.points()[generator() % tree.points().size()], nearest.back(), [&](double found) {
      nearest.back() = found;
      std::ranges::sort(nearest);
    });
    distance = nearest.back();
  }
  std::ranges::sort(distances);
  return distances[distances.size() / 2];
}

/// All that lies beyond `limits`. Unlike a `Region` it has no margin, so every particle of an earlier run passes.
Obstacle beyond(const Box& limits) {
  return [limits](const Box& box) {
    if (!overlaps(limits, box)) return Side::inside;
    return overlaps(limits, {box.min, box.min}) && overlaps(limits, {box.max, box.max}) ? Side::outside : Side::both;
  };
}

void keep_own_part(std::vector<Vec3>& items, const Ranks& ranks) {
  if (!ranks.are_several()) return;
  const auto [first, end] = ranks.part_of(items.size());
  items = std::vector(items.begin() + std::ptrdiff_t(first), items.begin() + std::ptrdiff_t(end));
}

}  // namespace

PointFill::PointFill(const Scene& scene, std::size_t index, SceneShapes& shapes, std::uint64_t limit)
    : FluidFill(scene, index), shapes_(shapes) {
  const auto& given = std::get<Points>(fluid_.shape.geometry);
  try {
    placed_ = given.file.empty() ? given : formats::read_points_file(given.file, limit);
  } catch (const InputError& error) {
    throw scene::scene_error(scene_, key_ + ".points", fmt::format("{}: {}", given.file.string(), error.what()));
  }
  const geometry::Transform transform(fluid_.shape);
  const auto in_scene = [&](Vec3 vector) { return scene::is_planar(scene) ? scene::in_plane(vector) : vector; };
  for (Vec3& velocity : placed_.velocities) velocity = in_scene(transform.direction(velocity));
  for (Vec3& position : placed_.positions) {
    position = in_scene(transform.point(position));
    shapes.check_reach(position, key_);
  }
}

void PointFill::refuse_count(double count, std::uint64_t limit) const {
  const std::filesystem::path& file = std::get<Points>(fluid_.shape.geometry).file;
  throw scene::scene_error(scene_, key_ + ".points",
                           (file.empty() ? "" : file.string() + ": ") + too_many(count, limit));
}

NamedObstacles PointFill::clips() const {
  NamedObstacles clips;
  if (!fluid_.inside.empty()) {
    clips.obstacles.emplace_back([inside = container(shapes_)](const Box& box) {
      const Side side = inside.side_of(geometry::block_of(box));
      if (side == Side::both) return side;
      return side == Side::inside ? Side::outside : Side::inside;
    });
    clips.places.push_back(fmt::format("outside container \"{}\"", fluid_.inside));
  }
  for (const auto& [box, name] : limits(padded({}, HUGE_VAL), seam_tolerance)) {
    clips.obstacles.push_back(beyond(box));
    clips.places.push_back("outside " + name);
  }
  return clips;
}

Points PointFill::fill(const NamedObstacles& blockers, std::uint64_t room, std::uint64_t limit, Ranks& ranks) {
  drop_repeats();
  // Before any is left out, since the wrong unit is a likely reason for that.
  tree_ = geometry::PointTree(placed_.positions);
  warn_of_spacing();

  for (const NamedObstacles& obstacles : {clips(), blockers}) {
    keep_only(placed_.velocities, leave_out(placed_.positions, obstacles, Ranks::alone()));
  }
  if (placed_.positions.size() > room) refuse_count(static_cast<double>(limit - room) + expected_count(), limit);
  if (placed_.positions.empty() && !warnings_.empty()) why_empty_ += "; " + warnings_.front();
  if (left_out_ > 0) tree_ = geometry::PointTree(placed_.positions);
  warn_of_points_on_walls();
  keep_own_part(placed_.positions, ranks);
  keep_own_part(placed_.velocities, ranks);
  return std::move(placed_);
}

void PointFill::warn_of_spacing() {
  if (tree_.points().size() < fewest_to_judge) return;
  const double distance = typical_distance(tree_, scene_.dimensions);
  if (distance >= usual_distance.min * scene_.spacing && distance <= usual_distance.max * scene_.spacing) return;
  warnings_.push_back(
      fmt::format("its points are about {:.3g} m apart, but the spacing is {:g} m, so the liquid will {}; {}", distance,
                  scene_.spacing, distance < scene_.spacing ? "swell" : "shrink", units_hint));
}

void PointFill::drop_repeats() {
  const auto velocity = [&](std::size_t index) {
    return placed_.velocities.empty() ? Vec3{} : placed_.velocities[index];
  };
  const auto ordered = [](Vec3 vector) { return std::tuple(vector.x, vector.y, vector.z); };
  std::vector<std::pair<Vec3, std::size_t>> points;
  points.reserve(placed_.positions.size());
  for (const Vec3 position : placed_.positions) points.emplace_back(position, points.size());
  std::ranges::sort(points, [&](const auto& a, const auto& b) {
    if (a.first != b.first) return ordered(a.first) < ordered(b.first);
    return std::pair(ordered(velocity(a.second)), a.second) < std::pair(ordered(velocity(b.second)), b.second);
  });
  std::vector<bool> kept(points.size(), true);
  std::size_t clashes = 0;
  for (std::size_t i = 1; i < points.size(); ++i) {
    if (points[i].first != points[i - 1].first) continue;
    const std::size_t index = points[i].second;
    kept[index] = velocity(index) != velocity(points[i - 1].second);
    if (kept[index]) ++clashes;
  }
  if (const auto repeats = std::ranges::count(kept, false); repeats > 0) {
    warnings_.push_back(fmt::format("{} of its points repeat the position of another, and are left out", repeats));
    keep_only(placed_.positions, kept);
    keep_only(placed_.velocities, kept);
  }
  if (clashes == 0) return;
  warnings_.push_back(fmt::format("{} of its points repeat the position of another, at another velocity", clashes));
}

void PointFill::warn_of_points_on_walls() {
  for (std::size_t index = 0; index < scene_.solids.size(); ++index) {
    const Solid& solid = scene_.solids[index];
    if (!solid.container) continue;
    const std::optional<Region> region = shapes_.region(solid.shape, solid_key(index), MeshInterior::Sheets::ignored);
    if (!region) continue;
    const Obstacle surface = [&](const Box& box) {
      return region->side_of(geometry::block_of(box)) == Side::both ? Side::both : Side::outside;
    };
    const std::uint64_t count = cull(placed_.positions, {&surface, 1}).losses[0];
    if (count == 0) continue;
    warnings_.push_back(
        fmt::format("{} of its points lie on the surface of the container {}, and may end up on either "
                    "side; liquid at rest keeps half a spacing from a wall",
                    count, solid_key(index)));
  }
}

bool PointFill::covers(Vec3 point) const {
  const double reach = crowding_reach * scene_.spacing;
  const double gap = (least_gap - Region::tolerance) * scene_.spacing;
  // Of the poly6 kernel.
  const double peak_weight =
      (scene::is_planar(scene_) ? 256 : 315) / (64 * std::numbers::pi * std::pow(crowding_reach, scene_.dimensions));
  double share = 0;
  double radius = reach;
  tree_.search(point, radius, [&](double distance) {
    const double nearness = 1 - distance * distance / (reach * reach);
    share += distance < gap ? 1 : peak_weight * nearness * nearness * nearness;
    if (share > crowded_share) radius = 0;
  });
  return share > crowded_share;
}

Side PointFill::side_of(const Box& box) const {
  if (!overlaps(padded(tree_.bounds(), least_gap * scene_.spacing), box)) return Side::outside;
  if (box.min != box.max) return Side::both;
  return covers(box.min) ? Side::inside : Side::outside;
}

}  // namespace octosph::fill
