#include "simulation/nozzles.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/scene_shapes.h"
#include "scene/nozzle.h"
#include "scene/problem.h"
#include "sph/wall_contacts.h"

namespace octosph {
namespace {

// Points of the nozzle's plane, with z = 0.
std::vector<Vec3> rectangle_layer(double width, double height, double spacing) {
  const auto count_in = [&](double side) { return std::max<std::int64_t>(std::llround(side / spacing), 1); };
  const std::int64_t columns = count_in(width);
  const std::int64_t rows = count_in(height);
  const auto at = [](std::int64_t index, std::int64_t count) { return (double(index) + 0.5) / double(count) - 0.5; };
  std::vector<Vec3> points;
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      points.push_back({width * at(column, columns), height * at(row, rows), 0});
    }
  }
  return points;
}

// Of the two lattices that are symmetric about the middle, the one whose count is nearer to the area.
std::vector<Vec3> disc_layer(double radius, double spacing) {
  const double area = std::numbers::pi * radius * radius;
  const auto misfit = [&](const auto& points) { return std::abs(double(points.size()) * spacing * spacing - area); };
  std::vector<Vec3> best{Vec3{}};
  for (const double odd : {0, 1}) {
    const double side = (2 * std::ceil(radius / spacing) + odd) * spacing;
    std::vector<Vec3> points = rectangle_layer(side, side, spacing);
    std::erase_if(points, [&](Vec3 point) { return length(point) > radius; });
    if (!points.empty() && misfit(points) < misfit(best)) best = std::move(points);
  }
  const double stretch = std::sqrt(area / double(best.size())) / spacing;
  for (Vec3& point : best) point = point * stretch;
  return best;
}

bool is_fixed(const Solid& solid) { return !solid.motion && !solid.is_free(); }

// Whether a fixed wall lies between two points, or just past the second.
bool is_walled_off(const std::vector<bool>& counts, std::span<const uint4> walls, const Coordinates& coordinates,
                   Vec3 from, Vec3 to) {
  float3 offset = coordinates.in_spacings(to - from);
  offset += offset * (STANDOFF / max(length(offset), STANDOFF));
  FacetCursor cursor = facets_near(walls.data(), coordinates.position(from), length(offset));
  while (enter_next_solid(walls.data(), coordinates.space(), cursor)) {
    const bool blocks = solid_of(cursor) < counts.size() && counts[solid_of(cursor)];
    if (blocks && next_crossed_facet(walls.data(), cursor, cursor.place + offset)) return true;
  }
  return false;
}

void drop_blocked(const Scene& scene, Nozzle& nozzle, std::span<const uint4> walls, const Coordinates& coordinates) {
  const Vec3 ahead = nozzle_axes(nozzle.emitter)[2] * (nozzle.pitch / 2);
  const Vec3 margin = Vec3{1, 1, 1} * (0.5 * STANDOFF * scene.spacing);
  SceneShapes shapes(scene);
  std::vector<bool> is_sheet(scene.solids.size());
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    if (!is_fixed(solid)) continue;
    const auto region =
        solid.container ? std::nullopt : shapes.region(solid.shape, solid_key(index), MeshInterior::Sheets::ignored);
    is_sheet[index] = !region;
    if (!region) continue;
    std::erase_if(nozzle.layer, [&](Vec3 point) {
      return region->side_of(block_of({point + ahead - margin, point + ahead + margin})) != Side::outside;
    });
  }
  std::erase_if(nozzle.layer, [&](Vec3 point) {
    return is_walled_off(is_sheet, walls, coordinates, nozzle.emitter.center + ahead, point + ahead);
  });
}

}  // namespace

void add_nozzle_solids(Scene& scene, std::vector<TriangleMesh>& surfaces) {
  for (const Slip slip : {Slip::free, Slip::automatic}) {
    for (const Emitter& emitter : scene.emitters) {
      scene.solids.push_back({.name = "", .shape = nozzle_housing(emitter, scene.spacing), .slip = slip});
      surfaces.emplace_back();
    }
  }
}

void clear_housings(const Scene& scene, Layout& layout) {
  const double margin = 0.45 * scene.spacing;
  for (const Emitter& emitter : scene.emitters) {
    const std::array<Vec3, 3> axes = nozzle_axes(emitter);
    const std::array<double, 2> sides = nozzle_sides(emitter);
    const auto is_housed = [&](Vec3 point) {
      const Vec3 offset = point - emitter.center;
      const double x = std::abs(dot(offset, axes[0]));
      const double y = std::abs(dot(offset, axes[1]));
      const double z = dot(offset, axes[2]);
      const double beside = emitter.size ? std::max(x - sides[0] / 2, y - sides[1] / 2) : std::hypot(x, y) - sides[0] / 2;
      return std::max({beside, z, -z - HOUSING_DEPTH * scene.spacing}) < margin;
    };
    for (std::size_t fluid = 0; fluid < layout.particles.size(); ++fluid) {
      std::vector<Vec3>& points = layout.particles[fluid];
      std::vector<Vec3>& velocities = layout.velocities[fluid];
      std::size_t kept = 0;
      for (std::size_t i = 0; i < velocities.size(); ++i) {
        if (!is_housed(points[i])) velocities[kept++] = velocities[i];
      }
      velocities.resize(kept);
      layout.left_out += std::erase_if(points, is_housed);
    }
  }
}

Nozzle nozzle_of(const Scene& scene, std::size_t index, std::span<const uint4> walls, const Coordinates& coordinates) {
  const Emitter& emitter = scene.emitters[index];
  const std::string key = fmt::format("emitters.{}.center", index);
  if (!coordinates.holds(emitter.center)) {
    throw scene_error(scene, key, "lies more than two billion spacings from the first liquid");
  }
  const auto [width, height] = nozzle_sides(emitter);
  Nozzle nozzle{emitter, emitter.size ? rectangle_layer(width, height, scene.spacing) : disc_layer(width / 2, scene.spacing)};
  nozzle.pitch = double(nozzle.layer.size()) * std::pow(scene.spacing, 3) / nozzle_area(emitter);
  const std::array<Vec3, 3> axes = nozzle_axes(emitter);
  for (Vec3& point : nozzle.layer) point = emitter.center + point.x * axes[0] + point.y * axes[1];
  drop_blocked(scene, nozzle, walls, coordinates);
  if (nozzle.layer.empty()) throw scene_error(scene, key, "the nozzle lies inside a solid, so it can emit nothing");
  return nozzle;
}

}  // namespace octosph
