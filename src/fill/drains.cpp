#include "fill/drains.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/bounds.h"
#include "fill/solid_obstacles.h"
#include "geometry/transform.h"
#include "scene/problem.h"
#include "scene/up.h"

namespace octosph::fill {
namespace {

// In spacings.
constexpr double flush_gap = 0.05;  // As in sph/sources/drain.h.
constexpr double face_flatness = 0.005;

constexpr double least_weir_slope = 0.9;  // A sine.

using Axes = std::array<Vec3, 3>;

/// Right-handed, with `normal` last.
Axes axes_across(Vec3 normal) {
  const auto [first, second] = geometry::cross_section_axes(Cylinder{{}, normal, 1});
  return {first, second, normal};
}

geometry::Block block_around(std::span<const Vec3> points, const Axes& axes, double margin) {
  const geometry::Block frame{{}, axes};
  Box bounds = empty_bounds();
  for (const Vec3 point : points) grow(bounds, frame.offset_of(point));
  bounds = padded(bounds, margin);
  return {frame.at(bounds.min), axes, bounds.max - bounds.min};
}

/// A sink with its periodic images.
class SinkSpace {
 public:
  SinkSpace(const Scene& scene, Region region)
      : region_(std::move(region)), shifts_(image_shifts(scene, region_.hull().bounds())) {}

  [[nodiscard]] const geometry::Block& hull() const { return region_.hull(); }

  [[nodiscard]] bool touches(const geometry::Block& block) const {
    return std::ranges::any_of(shifts_, [&](Vec3 shift) {
      return region_.side_of({block.corner - shift, block.axes, block.size}) != Side::outside;
    });
  }

 private:
  Region region_;
  std::vector<Vec3> shifts_;
};

bool is_flush(const Scene& scene, const SinkSpace& sink, const TriangleMesh& wall) {
  const double gap = flush_gap * scene.spacing;
  const Box bounds = bounds_of(wall.vertices);
  for (const Vec3 shift : image_shifts(scene, bounds)) {
    const auto is_near = [&](geometry::Block block) {
      block.corner += shift;
      return sink.touches(block);
    };
    const auto is_near_face = [&](const geometry::Face& face) {
      const geometry::Triangle triangle = geometry::triangle_of(wall, face);
      const Vec3 area = geometry::area_vector(triangle);
      return length(area) > 0 && is_near(geometry::block_of(padded(bounds_of(triangle), gap))) &&
             is_near(block_around(triangle, axes_across(area / length(area)), gap));
    };
    if (is_near(geometry::block_of(padded(bounds, gap))) && std::ranges::any_of(wall.triangles, is_near_face))
      return true;
  }
  return false;
}

/// The corners of the wall's flat face that is furthest along `outward`. For a wall that is round there, all of its
/// vertices, moved to that level.
std::vector<Vec3> outer_face(const TriangleMesh& wall, Vec3 outward, double spacing) {
  double level = -HUGE_VAL;
  for (const Vec3 vertex : wall.vertices) level = std::max(level, dot(vertex, outward));
  const auto is_level = [&](Vec3 vertex) { return dot(vertex, outward) > level - face_flatness * spacing; };
  std::vector<Vec3> corners;
  double area = 0;
  for (const geometry::Face& face : wall.triangles) {
    const geometry::Triangle triangle = geometry::triangle_of(wall, face);
    if (!std::ranges::all_of(triangle, is_level)) continue;
    corners.insert(corners.end(), triangle.begin(), triangle.end());
    area += length(geometry::area_vector(triangle));
  }
  if (area < spacing * spacing) corners = wall.vertices;
  for (Vec3& corner : corners) corner += (level - dot(corner, outward)) * outward;
  return corners;
}

/// Whether the sink lies against the outside of that face, and reaches beyond it on every side. A face has no side
/// along a period that it runs through.
bool reaches_beyond(const Scene& scene, const SinkSpace& sink, const TriangleMesh& wall, Vec3 outward) {
  const double gap = flush_gap * scene.spacing;
  const std::vector<Vec3> corners = outer_face(wall, outward, scene.spacing);
  const Box bounds = bounds_of(corners);
  Box room = padded(bounds, scene.spacing);
  int endless_axes = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Interval>& period = scene.periodic[axis];
    if (!period || bounds.min[axis] > period->min + gap || bounds.max[axis] < period->max - gap) continue;
    room.min[axis] = period->min + gap;
    room.max[axis] = period->max - gap;
    ++endless_axes;
  }
  const Axes axes = axes_across(outward);
  const auto meets_sink = [&](Vec3 point, double from, double to) {
    for (int axis = 0; axis < 3; ++axis) point[axis] = std::clamp(point[axis], room.min[axis], room.max[axis]);
    return sink.touches({point + from * outward, axes, {0, 0, to - from}});
  };
  const auto is_surrounded = [&](Vec3 corner) {
    return std::ranges::all_of(std::array{axes[0], -axes[0], axes[1], -axes[1]},
                               [&](Vec3 aside) { return meets_sink(corner + gap * aside, -gap, gap); });
  };
  return endless_axes < 2 && std::ranges::all_of(corners, is_surrounded) &&
         !meets_sink(middle(bounds), -2 * gap, -2 * gap);
}

bool catches_spills(const Scene& scene, const SinkSpace& sink, const Solid& solid, const TriangleMesh& wall) {
  for (const Axes& axes : {sink.hull().axes, geometry::Transform(solid.shape).axes}) {
    for (const Vec3 axis : axes) {
      if (reaches_beyond(scene, sink, wall, axis) || reaches_beyond(scene, sink, wall, -axis)) return true;
    }
  }
  return false;
}

/// Whether a sheet stands upright all over, and so has no bottom of its own.
bool is_weir(const Scene& scene, const TriangleMesh& sheet) {
  const Vec3 up = scene::up_of(scene.gravity).direction();
  return std::ranges::all_of(sheet.triangles, [&](const geometry::Face& face) {
    const Vec3 area = geometry::area_vector(geometry::triangle_of(sheet, face));
    return length(cross(area, up)) >= least_weir_slope * length(area);
  });
}

}  // namespace

std::vector<SinksThrough> find_drains(const Scene& scene, std::span<const TriangleMesh> sinks,
                                      std::vector<std::string>& warnings) {
  SceneShapes shapes(scene);
  const std::vector<TriangleMesh> walls = shapes.solid_surfaces();
  std::vector<SinkSpace> spaces;
  spaces.reserve(sinks.size());
  for (const Sink& sink : scene.sinks)
    spaces.emplace_back(scene, shapes.enclosed_region(sink.shape, sink_key(spaces.size())));

  std::vector<SinksThrough> drains(walls.size());
  for (std::size_t index = 0; index < walls.size(); ++index) {
    const Solid& solid = scene.solids[index];
    const auto sheets = solid.container ? MeshInterior::Sheets::capped : MeshInterior::Sheets::ignored;
    const std::optional<Region> inside = shapes.region(solid.shape, solid_key(index), sheets);
    if (inside && !solid.container) continue;
    std::vector<std::uint32_t>& through = drains[index].emplace();
    if (!inside && is_weir(scene, walls[index])) continue;
    for (std::uint32_t sink = 0; sink < sinks.size(); ++sink) {
      if (!is_flush(scene, spaces[sink], walls[index])) continue;
      const Vec3 center = middle(bounds_of(sinks[sink].vertices));
      const geometry::Block spot = geometry::block_of(padded({center, center}, flush_gap * scene.spacing));
      if (inside && inside->side_of(spot) == Side::inside) continue;
      if (catches_spills(scene, spaces[sink], solid, walls[index])) continue;
      through.push_back(sink);
      if (solid.container || solid.ground) continue;
      const std::string cause = fmt::format(
          "touches the open sheet {}, and drains liquid through it; if it should not, move it {:.3g} m away",
          solid_name(scene, index), 2 * flush_gap * scene.spacing);
      warnings.emplace_back(scene::scene_error(scene, sink_key(sink), cause).what());
    }
  }
  return drains;
}

}  // namespace octosph::fill
