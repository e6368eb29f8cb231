#include "render/drawn_line.h"

#include <algorithm>

#include "bodies/joint.h"
#include "geometry/surfaces.h"
#include "render/stage_set.h"

namespace octosph::rendering {
namespace {

constexpr double thinnest_rod = 0.003;  // Of the line's length.
constexpr double rod_overlap = 1.1;     // It leaves no gap in a stretched line.

Vec3 center_of_moored(const Scene& scene, std::size_t index, std::span<const Vec3> centers) {
  const std::size_t solid = bodies::index_of(scene.solids, scene.moorings[index].solid);
  return solid < centers.size() ? centers[solid] : Vec3{};
}

/// So many points at even distances along a polyline, with both of its ends.
std::vector<Vec3> resampled(const std::vector<Vec3>& points, std::size_t count) {
  std::vector<double> distances{0};
  for (std::size_t i = 1; i < points.size(); ++i)
    distances.push_back(distances.back() + length(points[i] - points[i - 1]));
  std::vector<Vec3> samples;
  for (std::size_t next = 1; samples.size() < count;) {
    const double distance = distances.back() * double(samples.size()) / double(count - 1);
    while (next + 1 < points.size() && distances[next] < distance) ++next;
    samples.push_back(points[next] +
                      (distances[next] - distance) * bodies::unit_or(points[next - 1] - points[next], {}));
  }
  return samples;
}

}  // namespace

DrawnLine::DrawnLine(const Scene& scene, std::size_t index, std::span<const geometry::TriangleMesh> surfaces,
                     std::span<const Vec3> centers)
    : center_(center_of_moored(scene, index, centers)), line_(scene, index, surfaces, center_) {
  const Mooring& line = scene.moorings[index];
  const double width = std::max(line.diameter, thinnest_rod * line.length);
  const Vec3 half = Vec3{width, width, rod_overlap * line.length / RODS} / 2;
  rod_ = geometry::primitive_surface({"", {Box{-half, half}}}, scene.spacing);
}

std::vector<Pose> DrawnLine::rod_poses(std::span<const Pose> poses) const {
  const std::vector<Vec3> ends = resampled(line_.shape(placement_of(line_.solid(), center_, poses).pose), RODS + 1);
  std::vector<Pose> rods;
  for (std::size_t rod = 0; rod < RODS; ++rod) {
    // A rod is the same from both ends, so it never has to turn more than a right angle.
    const Vec3 way = bodies::unit_or(ends[rod + 1] - ends[rod], {0, 0, 1}) * (ends[rod + 1].z < ends[rod].z ? -1 : 1);
    rods.push_back({(ends[rod] + ends[rod + 1]) / 2, normalized({1 + way.z, -way.y, way.x, 0})});
  }
  return rods;
}

geometry::TriangleMesh DrawnLine::surface(std::span<const Pose> poses) const {
  geometry::TriangleMesh all;
  for (const Pose& pose : rod_poses(poses)) {
    const auto first = std::uint32_t(all.vertices.size());
    for (const auto& [a, b, c] : rod_.triangles) all.triangles.push_back({first + a, first + b, first + c});
    for (const Vec3 vertex : rod_.vertices) all.vertices.push_back(Placement{{}, pose}.point(vertex));
  }
  return all;
}

}  // namespace octosph::rendering
