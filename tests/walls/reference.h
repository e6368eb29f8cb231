// The walls in metres, and the truth in double precision to hold them against.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numbers>
#include <random>
#include <utility>
#include <vector>

#include "geometry/transform.h"
#include "walls/wall_builder.h"
#include "walls/walls.h"

namespace octosph::wall_tests {

constexpr double SPACING = 0.01;

inline Vec3 widened(float3 v) { return {v.x, v.y, v.z}; }

class Walls {
 public:
  using Periods = std::array<std::optional<Interval>, 3>;

  explicit Walls(std::vector<Solid> solids, std::vector<geometry::TriangleMesh> surfaces = {},
                 const Periods& periodic = {})
      : coordinates_(SPACING, periodic) {
    surfaces.resize(solids.size());
    buffer_ = walls::build_walls({.spacing = SPACING, .periodic = periodic, .solids = std::move(solids)}, surfaces,
                                 coordinates_);
  }
  explicit Walls(const geometry::TriangleMesh& mesh) : Walls({Solid{.name = "mesh", .shape = {Mesh{}}}}, {mesh}) {}

  /// Radii and gaps are in spacings.
  [[nodiscard]] walls::WallPoint nearest(Vec3 point, float radius) const {
    return walls::nearest_wall(buffer_.data(), coordinates_.space(), coordinates_.position(point), radius);
  }

  [[nodiscard]] std::vector<walls::WallPoint> visited(Vec3 point, float radius) const {
    std::vector<walls::WallPoint> found;
    walls::FacetCursor cursor = walls::facets_near(buffer_.data(), coordinates_.position(point), radius);
    while (walls::enter_next_solid(buffer_.data(), coordinates_.space(), cursor)) {
      while (walls::next_facet_of_solid(buffer_.data(), cursor, cursor.place, cursor.place, radius))
        found.push_back(walls::closest_on_facet(buffer_.data(), cursor));
    }
    return found;
  }

  [[nodiscard]] bool between(Vec3 from, Vec3 to) const {
    return walls::wall_between(buffer_.data(), coordinates_.space(), coordinates_.position(from),
                               coordinates_.in_spacings(to - from));
  }

 private:
  Coordinates coordinates_;
  std::vector<uint4> buffer_;
};

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  double between(double low, double high) { return low + (high - low) * std::ldexp(double(engine_() >> 11), -53); }
  Vec3 vector(double reach) { return {between(-reach, reach), between(-reach, reach), between(-reach, reach)}; }
  Vec3 direction() {
    const Vec3 v = vector(1);
    return v / length(v);
  }

 private:
  std::mt19937_64 engine_;
};

struct TrueFacet {
  std::function<Vec3(Vec3)> closest;
  std::function<bool(Vec3, Vec3)> crossed;
};

using Truth = std::vector<TrueFacet>;

inline double distance_to(const Truth& truth, Vec3 point) {
  double least = std::numeric_limits<double>::infinity();
  for (const TrueFacet& facet : truth) least = std::min(least, length(point - facet.closest(point)));
  return least;
}

inline bool crossed(const Truth& truth, Vec3 from, Vec3 to) {
  return std::ranges::any_of(truth, [&](const TrueFacet& facet) { return facet.crossed(from, to); });
}

inline Vec3 closest_on_segment(Vec3 a, Vec3 b, Vec3 point) {
  return a == b ? a : a + (b - a) * std::clamp(dot(point - a, b - a) / dot(b - a, b - a), 0.0, 1.0);
}

// A flat facet, from its plane and a test of whether a point of that plane belongs to it.
inline auto plane_crossing(Vec3 origin, Vec3 normal, const std::function<bool(Vec3)>& holds) {
  return [=](Vec3 from, Vec3 to) {
    const double start = dot(from - origin, normal);
    const double end = dot(to - origin, normal);
    return start * end < 0 && holds(from + (to - from) * (start / (start - end)));
  };
}

inline TrueFacet true_triangle(Vec3 a, Vec3 b, Vec3 c) {
  const Vec3 normal = cross(b - a, c - a);
  const auto holds = [=](Vec3 p) {
    return length(normal) > 1e-13 && dot(cross(b - a, p - a), normal) > 0 && dot(cross(c - b, p - b), normal) > 0 &&
           dot(cross(a - c, p - c), normal) > 0;
  };
  const auto closest = [=](Vec3 p) {
    if (holds(p)) return p - normal * (dot(p - a, normal) / dot(normal, normal));
    return std::min({closest_on_segment(a, b, p), closest_on_segment(b, c, p), closest_on_segment(c, a, p)},
                    [&](Vec3 first, Vec3 second) { return length(p - first) < length(p - second); });
  };
  return {closest, plane_crossing(a, normal, holds)};
}

inline Truth true_mesh(const geometry::TriangleMesh& mesh, Vec3 shift = {}) {
  Truth truth;
  for (const auto& [a, b, c] : mesh.triangles) {
    truth.push_back(true_triangle(mesh.vertices[a] + shift, mesh.vertices[b] + shift, mesh.vertices[c] + shift));
  }
  return truth;
}

inline TrueFacet true_disc(Vec3 centre, Vec3 axis, double radius) {
  const auto closest = [=](Vec3 p) {
    const Vec3 radial = p - centre - axis * dot(p - centre, axis);
    return centre + radial * std::min(1.0, radius / length(radial));
  };
  return {closest, plane_crossing(centre, axis, [=](Vec3 p) { return length(p - centre) < radius; })};
}

// A tube about a unit axis, or a sphere if the axis is zero.
inline TrueFacet true_round(Vec3 centre, Vec3 axis, double radius, double half_length) {
  const auto radial = [=](Vec3 v) { return v - axis * dot(v, axis); };
  const auto closest = [=](Vec3 p) {
    const Vec3 outward = radial(p - centre);
    return centre + outward * (radius / length(outward)) +
           axis * std::clamp(dot(p - centre, axis), -half_length, half_length);
  };
  const auto crossed = [=](Vec3 from, Vec3 to) {
    const Vec3 start = radial(from - centre);
    const Vec3 change = radial(to - from);
    const double middle = -dot(start, change) / dot(change, change);
    const double square = middle * middle - (dot(start, start) - radius * radius) / dot(change, change);
    const auto hits = [&](double share) {
      return share > 0 && share < 1 && std::abs(dot(from + (to - from) * share - centre, axis)) <= half_length;
    };
    return square > 0 && (hits(middle - std::sqrt(square)) || hits(middle + std::sqrt(square)));
  };
  return {closest, crossed};
}

// Two triangles for each face, in the order -x, +x, -y, +y, -z, +z.
inline geometry::TriangleMesh box_mesh(const Shape& shape, const std::array<bool, 6>& open = {}) {
  const Box& box = std::get<Box>(shape.geometry);
  geometry::TriangleMesh mesh;
  for (int corner = 0; corner < 8; ++corner) {
    Vec3 point;
    for (int axis = 0; axis < 3; ++axis) point[axis] = ((corner >> axis) & 1) != 0 ? box.max[axis] : box.min[axis];
    mesh.vertices.push_back(geometry::Transform(shape).point(point));
  }
  for (uint face = 0; face < 6; ++face) {
    if (open[face]) continue;
    const uint first = (face % 2) << (face / 2);
    const uint u = 1u << ((face / 2 + 1) % 3);
    const uint v = 1u << ((face / 2 + 2) % 3);
    mesh.triangles.push_back({first, first + u, first + u + v});
    mesh.triangles.push_back({first, first + u + v, first + v});
  }
  return mesh;
}

// Closed, with triangles of no area at its poles. Every ray from the centre crosses it once.
inline geometry::TriangleMesh bumpy_ball(Vec3 centre, double radius, double bump, uint rings, Random& random) {
  geometry::TriangleMesh mesh;
  for (uint ring = 0; ring <= rings; ++ring) {
    for (uint step = 0; step < rings; ++step) {
      const double down = std::numbers::pi * ring / rings;
      const double around = 2 * std::numbers::pi * step / rings;
      const bool pole = ring == 0 || ring == rings;
      const double width = pole ? 0 : std::sin(down);
      const Vec3 outward{width * std::cos(around), std::cos(down), width * std::sin(around)};
      mesh.vertices.push_back(centre + outward * (radius + (pole ? 0 : random.between(-bump, bump))));
      if (ring == rings) continue;
      const uint here = ring * rings + step;
      const uint next = ring * rings + (step + 1) % rings;
      mesh.triangles.push_back({here, next, next + rings});
      mesh.triangles.push_back({here, next + rings, here + rings});
    }
  }
  return mesh;
}

}  // namespace octosph::wall_tests
