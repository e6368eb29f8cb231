#include "geometry/point_tree.h"

#include <algorithm>
#include <utility>

namespace octosph {
namespace {

void arrange(std::span<Vec3> points, const Box& cell) {
  if (points.size() < 2) return;
  const int axis = longest_axis(cell.max - cell.min);
  const std::size_t half = points.size() / 2;
  std::ranges::nth_element(points, points.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis](const Vec3& point) { return point[axis]; });
  Box lower = cell;
  Box upper = cell;
  lower.max[axis] = upper.min[axis] = points[half][axis];
  arrange(points.first(half), lower);
  arrange(points.subspan(half + 1), upper);
}

}  // namespace

PointTree::PointTree(std::vector<Vec3> points) : points_(std::move(points)), bounds_(bounds_of(points_)) {
  arrange(points_, bounds_);
}

}  // namespace octosph
