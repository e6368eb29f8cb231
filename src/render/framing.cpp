#include "render/framing.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "render/view.h"

namespace octosph {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

constexpr double field_of_view = 26;  // A long lens keeps upright edges nearly upright.

// In sizes of the liquid: how far a solid may reach from it and still be shown whole.
constexpr double container_reach = 12;
constexpr double obstacle_reach = 2.5;

void include(Box& box, Vec3 point) {
  for (int axis = 0; axis < 3; ++axis) {
    box.min[axis] = std::min(box.min[axis], point[axis]);
    box.max[axis] = std::max(box.max[axis], point[axis]);
  }
}

Box grown(const Box& box, Vec3 margin) { return {box.min - margin, box.max + margin}; }

double longest_side(const Box& box) {
  const Vec3 sides = box.max - box.min;
  return std::max({sides.x, sides.y, sides.z});
}

Vec3 nearest_in(const Box& box, Vec3 point) {
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::clamp(point[axis], box.min[axis], box.max[axis]);
  return point;
}

bool contains(const Box& box, const Box& part) {
  return nearest_in(box, part.min) == part.min && nearest_in(box, part.max) == part.max;
}

bool overlap(const Box& a, const Box& b) {
  const Vec3 point = nearest_in(a, b.min);
  return nearest_in(b, point) == point;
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

Box bounding_box(const std::vector<Vec3>& points) {
  Box box{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};
  for (const Vec3 point : points) include(box, point);
  return box;
}

Subject find_subject(const Scene& scene, const std::vector<TriangleMesh>& solid_surfaces, const Frame& first) {
  const Vec3 ones{1, 1, 1};
  std::vector<Vec3> points = first.positions;
  if (points.empty()) {
    for (const TriangleMesh& mesh : solid_surfaces)
      points.insert(points.end(), mesh.vertices.begin(), mesh.vertices.end());
  } else {
    points = main_body(std::move(points), scene.spacing);
  }
  if (points.empty()) points.emplace_back();

  const Box liquid = grown(bounding_box(points), ones * (scene.spacing / 2));
  const double size = longest_side(liquid);
  const Box reach = grown(liquid, ones * (container_reach * size));
  Box whole = liquid;
  bool alone = true;
  for (std::size_t solid = 0; solid < solid_surfaces.size(); ++solid) {
    if (solid_surfaces[solid].vertices.empty()) continue;
    const Box box = bounding_box(solid_surfaces[solid].vertices);
    if (!overlap(reach, box)) continue;
    alone = false;
    const double across = size * (scene.solids[solid].container ? container_reach : obstacle_reach);
    const Box limit = grown(liquid, {across, container_reach * size, across});
    if (contains(limit, box)) {
      include(whole, box.min);
      include(whole, box.max);
    } else {
      // Of a vast floor or tank, show a patch of the level beneath the liquid.
      const Box patch = grown(liquid, {size, container_reach * size, size});
      const double level = scene.solids[solid].container ? box.min.y : std::min(box.max.y, liquid.min.y);
      include(whole, nearest_in(patch, {box.min.x, level, box.min.z}));
      include(whole, nearest_in(patch, {box.max.x, level, box.max.z}));
    }
  }

  if (alone) {
    Box room = grown(liquid, ones * (2 * size));
    for (int axis = 0; axis < 3; ++axis) {
      if (!scene.periodic[axis]) continue;
      room.min[axis] = scene.periodic[axis]->min;
      room.max[axis] = scene.periodic[axis]->max;
    }
    for (const Fluid& fluid : scene.fluids) {
      const Vec3 travel = (fluid.velocity + scene.gravity * (scene.duration / 2)) * scene.duration;
      include(whole, nearest_in(room, liquid.min + travel));
      include(whole, nearest_in(room, liquid.max + travel));
    }
  }
  return {liquid, whole};
}

Camera frame_box(const Box& box, int width, int height, int legend_width) {
  const Vec3 sides = box.max - box.min;
  const Vec3 center = box.min + sides / 2;
  const Vec3 toward_eye = sides.x >= sides.z ? Vec3{0.45, 0.52, 1} : Vec3{1, 0.52, 0.45};
  const View view({center, center - toward_eye, field_of_view}, width, height);

  // The free part of the picture, as slopes from the camera's axis, across and then down.
  const double margin = 0.06 * std::min(width, height);
  const Vec3 low = Vec3{margin - 0.5 * width, margin - 0.5 * height, 0} / view.focal;
  const Vec3 high = Vec3{0.5 * width - margin - legend_width, 0.5 * height - margin, 0} / view.focal;

  // Each side of that pyramid is slid until it touches the box, and the eye is the nearest point behind all four.
  Box touch{{infinity, infinity, 0}, {-infinity, -infinity, 0}};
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
  const Vec3 shift = (touch.min + touch.max - (low + high) * distance) / 2;
  const Vec3 target = center + view.right * shift.x + view.down * shift.y;
  return {target - view.forward * distance, target, field_of_view};
}

}  // namespace octosph
