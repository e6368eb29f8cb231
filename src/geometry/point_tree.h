#pragma once

#include <span>
#include <vector>

#include "geometry/bounds.h"

namespace octosph {

/// Finds which of many points lie near another. It is a k-d tree with no nodes: the middle point of a range splits
/// the rest across the longest side of their cell.
class PointTree {
 public:
  PointTree() = default;
  explicit PointTree(std::vector<Vec3> points);

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] std::span<const Vec3> points() const { return points_; }

  /// Calls `visit(distance)` for each point nearer than `radius`, which `visit` may shrink as it goes.
  template <typename Visit>
  void search(Vec3 center, const double& radius, Visit visit) const {
    search(points_, bounds_, center, radius, visit);
  }

 private:
  template <typename Visit>
  static void search(std::span<const Vec3> points, const Box& cell, Vec3 center, const double& radius, Visit& visit) {
    if (points.empty()) return;
    const int axis = longest_axis(cell.max - cell.min);
    const std::size_t half = points.size() / 2;
    const Vec3 pivot = points[half];
    const auto search_side = [&](bool lower) {
      Box part = cell;
      (lower ? part.max : part.min)[axis] = pivot[axis];
      search(lower ? points.first(half) : points.subspan(half + 1), part, center, radius, visit);
    };
    search_side(center[axis] < pivot[axis]);
    if (std::abs(center[axis] - pivot[axis]) >= radius) return;
    if (const double distance = length(center - pivot); distance < radius) visit(distance);
    search_side(center[axis] >= pivot[axis]);
  }

  std::vector<Vec3> points_;
  Box bounds_ = empty_bounds();
};

}  // namespace octosph
