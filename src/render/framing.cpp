#include "render/framing.h"

#include <algorithm>
#include <cmath>

#include "geometry/bounds.h"
#include "render/view.h"
#include "scene/shape_source.h"

namespace octosph {
namespace {

constexpr double field_of_view = 26;  // A long lens keeps upright edges nearly upright.

// In sizes of the liquid: how far a solid may reach from it and still be shown whole.
constexpr double container_reach = 12;
constexpr double obstacle_reach = 2.5;

Vec3 nearest_in(const Box& box, Vec3 point) {
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::clamp(point[axis], box.min[axis], box.max[axis]);
  return point;
}

bool contains(const Box& box, const Box& part) {
  return nearest_in(box, part.min) == part.min && nearest_in(box, part.max) == part.max;
}

// Bodies of liquid so far apart that each would be a dot cannot share a picture, so the larger one gets it.
std::vector<Vec3> main_body(std::vector<Vec3> points, double spacing) {
  const double compact_size = spacing * std::cbrt(static_cast<double>(points.size()));
  for (int axis = 0; axis < 3; ++axis) {
    std::sort(points.begin(), points.end(), [axis](Vec3 a, Vec3 b) { return a[axis] < b[axis]; });
    const auto apart = [&](Vec3 a, Vec3 b) { return std::abs(a[axis] - b[axis]) > 50 * compact_size; };
    const auto median = points.begin() + static_cast<std::ptrdiff_t>((points.size() - 1) / 2);
    const auto last = std::adjacent_find(median, points.end(), apart);
    const auto first = std::adjacent_find(std::make_reverse_iterator(median + 1), points.rend(), apart);
    points = {first == points.rend() ? points.begin() : first.base() - 1, last == points.end() ? last : last + 1};
  }
  return points;
}

}  // namespace

Subject find_subject(const Scene& scene, const std::vector<TriangleMesh>& solid_surfaces, const Frame& first) {
  std::vector<Vec3> points = first.positions;
  if (points.empty()) {
    for (const TriangleMesh& mesh : solid_surfaces) {
      points.insert(points.end(), mesh.vertices.begin(), mesh.vertices.end());
    }
  } else {
    points = main_body(std::move(points), scene.spacing);
  }
  if (points.empty()) points.emplace_back();

  const Box liquid = padded(bounds_of(points), scene.spacing / 2);
  const double size = longest_side(liquid);
  const auto column = [&](double sizes_across) {
    const Vec3 margin = Vec3{sizes_across, container_reach, sizes_across} * size;
    return Box{liquid.min - margin, liquid.max + margin};
  };
  Box whole = liquid;
  bool alone = true;
  for (std::size_t solid = 0; solid < solid_surfaces.size(); ++solid) {
    if (solid_surfaces[solid].vertices.empty()) continue;
    const Box box = bounds_of(solid_surfaces[solid].vertices);
    if (!overlaps(column(container_reach), box)) continue;
    alone = false;
    if (contains(column(scene.solids[solid].container ? container_reach : obstacle_reach), box)) {
      grow(whole, box);
    } else {
      // Of a vast floor or tank, show a patch of the level beneath the liquid.
      const Box patch = column(1);
      const double level = scene.solids[solid].container ? box.min.y : std::min(box.max.y, liquid.min.y);
      grow(whole, nearest_in(patch, {box.min.x, level, box.min.z}));
      grow(whole, nearest_in(patch, {box.max.x, level, box.max.z}));
    }
  }

  if (alone) {
    Box room = padded(liquid, 2 * size);
    for (int axis = 0; axis < 3; ++axis) {
      if (!scene.periodic[axis]) continue;
      room.min[axis] = scene.periodic[axis]->min;
      room.max[axis] = scene.periodic[axis]->max;
    }
    const auto follow = [&](const Box& start, Vec3 velocity) {
      const Vec3 travel = (velocity + scene.gravity * (scene.duration / 2)) * scene.duration;
      grow(whole, nearest_in(room, start.min + travel));
      grow(whole, nearest_in(room, start.max + travel));
    };
    for (const Fluid& fluid : scene.fluids) {
      if (!has_points(fluid)) follow(liquid, fluid.velocity);
    }
    if (std::ranges::any_of(scene.fluids, has_points)) {
      for (std::size_t particle = 0; particle < first.size(); ++particle) {
        const Box start{first.positions[particle], first.positions[particle]};
        const auto& [x, y, z] = first.velocities[particle];
        if (contains(liquid, start)) follow(padded(start, scene.spacing / 2), {x, y, z});
      }
    }
  }
  return {liquid, whole};
}

Camera frame_box(const Box& box, int width, int height, int legend_width) {
  const Vec3 sides = box.max - box.min;
  const Vec3 center = middle(box);
  const Vec3 toward_eye = sides.x >= sides.z ? Vec3{0.45, 0.52, 1} : Vec3{1, 0.52, 0.45};
  const View view({center, center - toward_eye, field_of_view}, width, height);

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

}  // namespace octosph
