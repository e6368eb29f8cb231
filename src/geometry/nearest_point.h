#pragma once

#include <algorithm>

#include "geometry/triangle_mesh.h"

namespace octosph::geometry {

inline Vec3 nearest_on_segment(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 along = to - from;
  const double squared_length = dot(along, along);
  return squared_length > 0 ? from + along * std::clamp(dot(point - from, along) / squared_length, 0.0, 1.0) : from;
}

inline Vec3 nearest_on_triangle(const Triangle& corners, Vec3 point) {
  const Vec3 normal = area_vector(corners);
  const auto squared_distance = [&](Vec3 other) { return dot(other - point, other - point); };
  bool lies_over_it = true;
  Vec3 nearest = corners[0];
  for (int corner = 0; corner < 3; ++corner) {
    const Vec3 from = corners[corner];
    const Vec3 to = corners[(corner + 1) % 3];
    if (dot(cross(to - from, point - from), normal) > 0) continue;
    lies_over_it = false;
    nearest = std::ranges::min(nearest, nearest_on_segment(from, to, point), {}, squared_distance);
  }
  return lies_over_it ? point - normal * (dot(point - corners[0], normal) / dot(normal, normal)) : nearest;
}

}  // namespace octosph::geometry
