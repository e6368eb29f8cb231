#include "render/framing.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "core/bounds.h"
#include "render/view.h"
#include "scene/nozzle.h"
#include "scene/plane.h"
#include "scene/points.h"
#include "scene/terrain.h"

namespace octosph::rendering {
namespace {

constexpr double usual_field_of_view = 26;  // A long lens keeps upright edges nearly upright.
constexpr double planar_field_of_view = 4;  // The ends of the prisms must hide no liquid.

// In sizes of the liquid: how far a solid may reach from it and still be shown whole.
constexpr double container_reach = 12;
constexpr double obstacle_reach = 2.5;
constexpr double farthest_reach = 40;  // For a container that a jet fills, and for the sweep of a driven solid.

Vec3 nearest_in(const Box& box, Vec3 point) {
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::clamp(point[axis], box.min[axis], box.max[axis]);
  return point;
}

bool contains(const Box& box, const Box& part) {
  return nearest_in(box, part.min) == part.min && nearest_in(box, part.max) == part.max;
}

// The side of a cube, or of a square, that so many particles would fill.
double compact_size(const Scene& scene, double particles) {
  return scene.spacing * (scene::is_planar(scene) ? std::sqrt(particles) : std::cbrt(particles));
}

// Bodies of liquid so far apart that each would be a dot cannot share a picture, so the larger one gets it.
std::vector<Vec3> main_body(std::vector<Vec3> points, const Scene& scene) {
  const double gap = 50 * compact_size(scene, static_cast<double>(points.size()));
  for (int axis = 0; axis < 3; ++axis) {
    std::sort(points.begin(), points.end(), [axis](Vec3 a, Vec3 b) { return a[axis] < b[axis]; });
    const auto apart = [&](Vec3 a, Vec3 b) { return std::abs(a[axis] - b[axis]) > gap; };
    const auto median = points.begin() + static_cast<std::ptrdiff_t>((points.size() - 1) / 2);
    const auto last = std::adjacent_find(median, points.end(), apart);
    const auto first = std::adjacent_find(std::make_reverse_iterator(median + 1), points.rend(), apart);
    points = {first == points.rend() ? points.begin() : first.base() - 1, last == points.end() ? last : last + 1};
  }
  return points;
}

// Whether the liquid reaches the floor and all four sides of a container, and has no heap or hollow to speak of.
bool lies_level(const Scene& scene, const StageSet& set, const std::vector<Box>& solids, const Box& liquid,
                std::size_t particles) {
  constexpr double least_fill = 0.6;  // Of its bounding box. A cylinder has 0.79.
  const Vec3 sides = (liquid.max - liquid.min) / scene.spacing;
  if (static_cast<double>(particles) < least_fill * sides.x * sides.y * sides.z) return false;
  const scene::Up up = scene::up_of(scene.gravity);
  for (std::size_t solid = 0; solid < solids.size(); ++solid) {
    if (!scene.solids[solid].container || (set.sweeps.contains(solid) && set.sweeps.at(solid).tips)) continue;
    Box wetted = up.upright(solids[solid]);
    wetted.max.y = up.upright(liquid).max.y;
    wetted = up.in_world(wetted);
    if (scene::is_planar(scene)) wetted.min.z = wetted.max.z = 0;
    if (contains(padded(liquid, 1.5 * scene.spacing), wetted)) return true;
  }
  return false;
}

// Of a vast floor or tank: the level beneath the liquid, as far as it lies in `patch`.
Box level_beneath(const Box& liquid, const Box& solid, bool is_container, const Box& patch, scene::Up up) {
  Box level = up.upright(solid);
  level.min.y = level.max.y = is_container ? level.min.y : std::min(level.max.y, up.upright(liquid).min.y);
  level = up.in_world(level);
  return {nearest_in(patch, level.min), nearest_in(patch, level.max)};
}

// In sizes of the liquid.
double reach_of(const Solid& solid, bool is_under_jet) {
  if (solid.container) return is_under_jet ? farthest_reach : container_reach;
  const bool may_be_filled = is_under_jet && std::holds_alternative<Mesh>(solid.shape.geometry);
  return may_be_filled || moves(solid) || scene::is_terrain(solid.shape) ? container_reach : obstacle_reach;
}

}  // namespace

Subject find_subject(const Scene& scene, const StageSet& set, const Frame& first) {
  std::vector<Box> solids;
  for (std::size_t solid = 0; solid < set.solids.size(); ++solid) {
    solids.push_back(bounds_of(set.surface_at(solid, first).vertices));
  }
  const std::vector<Jet> jets = trace_jets(scene, set);

  Box start = empty_bounds();
  std::optional<Box> pool;
  if (first.size() > 0) {
    start = padded(bounds_of(main_body(first.positions, scene)), scene.spacing / 2);
    if (lies_level(scene, set, solids, start, first.size())) pool = start;
  }
  Box liquid = start;
  for (const Jet& jet : jets) grow(liquid, jet.bounds);
  if (first.size() == 0 && jets.empty()) {
    for (const Box& solid : solids) grow(liquid, solid);
    liquid = padded(liquid.min.x > liquid.max.x ? Box{} : liquid, scene.spacing / 2);
  }

  const double poured_size = compact_size(scene, static_cast<double>(scene::expected_emission(scene)));
  const double size = std::max(longest_side(liquid), poured_size);
  const scene::Up up = scene::up_of(scene.gravity);
  const auto column = [&](double sizes_across) {
    const Vec3 margin =
        magnitudes(up.in_world(Vec3{sizes_across, std::max(sizes_across, container_reach), sizes_across})) * size;
    return Box{liquid.min - margin, liquid.max + margin};
  };
  Box whole = liquid;
  bool alone = true;
  for (std::size_t solid = 0; solid < solids.size(); ++solid) {
    const Box& box = solids[solid];
    const auto sweep = set.sweeps.find(solid);
    const Box swept = sweep == set.sweeps.end() ? box : sweep->second.bounds;
    if (!overlaps(column(container_reach), swept)) continue;
    if (!scene.solids[solid].is_free()) alone = false;
    const bool is_under_jet = std::ranges::any_of(jets, [&](const Jet& jet) { return jet.solid == solid; });
    if (contains(column(reach_of(scene.solids[solid], is_under_jet)), box)) {
      grow(whole, box);
      grow(whole, intersection(swept, column(farthest_reach)));
    } else {
      grow(whole, level_beneath(liquid, box, scene.solids[solid].container, column(1), up));
    }
  }

  if (alone && first.size() > 0) {
    const Box room = with_periods(padded(liquid, 2 * size), scene);
    const auto follow = [&](const Box& from, Vec3 velocity) {
      const Vec3 travel = (velocity + scene.gravity * (scene.duration / 2)) * scene.duration;
      grow(whole, nearest_in(room, from.min + travel));
      grow(whole, nearest_in(room, from.max + travel));
    };
    for (const Fluid& fluid : scene.fluids) {
      if (!scene::has_points(fluid)) follow(start, fluid.velocity);
    }
    if (std::ranges::any_of(scene.fluids, scene::has_points)) {
      for (std::size_t particle = 0; particle < first.size(); ++particle) {
        const Box point{first.positions[particle], first.positions[particle]};
        const auto& [x, y, z] = first.velocities[particle];
        if (contains(start, point)) follow(padded(point, scene.spacing / 2), {x, y, z});
      }
    }
  }
  return {liquid, whole, pool, jets};
}

Viewpoint viewpoint_of(const Scene& scene) {
  const scene::Up up = scene::up_of(scene.gravity);
  if (scene::is_planar(scene)) return {up, Viewpoint::front};
  return {up, scene::has_terrain(scene) ? Viewpoint::high : Viewpoint::three_quarter};
}

Camera frame_box(const Box& box, int width, int height, int legend_width, Viewpoint viewpoint) {
  const auto [up, kind] = viewpoint;
  const double field_of_view = kind == Viewpoint::front ? planar_field_of_view : usual_field_of_view;
  const Vec3 sides = magnitudes(up.upright(box.max - box.min));
  const Vec3 center = middle(box);
  const double rise = kind == Viewpoint::high ? 1.2 : 0.52;
  const Vec3 aslant = up.in_world(sides.x >= sides.z ? Vec3{0.45, rise, 1} : Vec3{1, rise, 0.45});
  const Vec3 toward_eye = kind == Viewpoint::front ? Vec3{0, 0, 1} : aslant;
  const View view({center, center - toward_eye, field_of_view}, width, height, up);

  // The free part of the picture, as slopes from the camera's axis, across and then down.
  const double margin = 0.06 * std::min(width, height);
  const Vec3 low = Vec3{margin - 0.5 * width, margin - 0.5 * height, 0} / view.focal;
  const Vec3 high = Vec3{0.5 * width - margin - legend_width, 0.5 * height - margin, 0} / view.focal;

  // Each side of that pyramid is slid until it touches the box, and the eye is the nearest point behind all four.
  Box touch = empty_bounds();
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 point = view.from_world(
        {corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y, corner & 4 ? box.max.z : box.min.z});
    for (int axis = 0; axis < 2; ++axis) {
      touch.min[axis] = std::min(touch.min[axis], point[axis] - low[axis] * point.z);
      touch.max[axis] = std::max(touch.max[axis], point[axis] - high[axis] * point.z);
    }
  }
  const Vec3 spread = touch.max - touch.min;
  const double distance = std::max(spread.x / (high.x - low.x), spread.y / (high.y - low.y));
  const Vec3 shift = middle(touch) - (low + high) * (distance / 2);
  const Vec3 target = center + view.right * shift.x + view.down * shift.y;
  return {target - view.forward * distance, target, field_of_view};
}

}  // namespace octosph::rendering
