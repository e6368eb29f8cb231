#include "setup/measures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "fill/scene_shapes.h"
#include "geometry/transform.h"
#include "scene/limits.h"
#include "scene/nozzle.h"
#include "scene/openings.h"
#include "scene/plane.h"
#include "scene/problem.h"
#include "sph/probes/outline.h"
#include "walls/surface_quadrature.h"
#include "walls/wall_builder.h"

namespace octosph::setup {
namespace {

// The share by which rounding may keep a length from being a whole number of cells, or a whole period.
constexpr double LENGTH_ROUNDING = 1e-6;

// In spacings.
constexpr double MAP_CELL = 2;
constexpr double PANEL_PITCH = 1;

uint index_of_solid(const Scene& scene, const std::string& name) {
  return uint(std::ranges::find(scene.solids, name, &Solid::name) - scene.solids.begin());
}

// `spans` lead from the center to the ends of the outline's three axes.
sph::MeasuredRegion region_spanned_by(uint kind, Vec3 center, const std::array<Vec3, 3>& spans) {
  sph::MeasuredRegion region{.kind = kind, .center = center};
  const double determinant = dot(spans[0], cross(spans[1], spans[2]));
  for (int axis = 0; axis < 3; ++axis)
    region.rows[axis] = cross(spans[(axis + 1) % 3], spans[(axis + 2) % 3]) / determinant;
  return region;
}

// Flat ends that lie a period or more apart bound no liquid.
void drop_idle_ends(const Scene& scene, std::span<Vec3> rows) {
  for (Vec3& row : rows) {
    const int axis = longest_axis(magnitudes(row));
    if (std::abs(row[axis]) < (1 - LENGTH_ROUNDING) * length(row)) continue;
    const auto& period = scene.periodic[axis];
    if (period && 2 / length(row) >= (1 - LENGTH_ROUNDING) * (period->max - period->min)) row = {};
  }
}

sph::MeasuredRegion region_of_section(const Scene& scene, const CrossSection& section) {
  Emitter nozzle = scene::nozzle_like(section, scene);
  if (scene::is_planar(scene)) nozzle = scene::in_plane(nozzle, scene);
  const auto [x, y, z] = scene::nozzle_axes(nozzle);
  const auto [width, height] = scene::nozzle_sides(nozzle);
  sph::MeasuredRegion region = region_spanned_by(nozzle.size ? sph::BOX_OUTLINE : sph::CYLINDER_OUTLINE, nozzle.center,
                                                 {width / 2 * x, height / 2 * y, scene.spacing * z});
  if (nozzle.size) drop_idle_ends(scene, std::span(region.rows).first(2));
  return region;
}

sph::MeasuredRegion region_of_mesh(const Scene& scene, const Shape& shape, const std::string& key) {
  const geometry::TriangleMesh surface = fill::SceneShapes(scene).closed_surface(shape, key, "a volume probe");
  const Vec3 center = middle(bounds_of(surface.vertices));
  const double unit = scene.spacing;
  sph::MeasuredRegion region =
      region_spanned_by(sph::MESH_OUTLINE, center, {{{unit, 0, 0}, {0, unit, 0}, {0, 0, unit}}});
  const Coordinates coordinates(scene.spacing, {}, center);
  const Scene alone{.spacing = scene.spacing, .solids = {{"", shape}}, .source = scene.source};
  region.mesh = walls::build_walls(alone, {surface}, coordinates);
  region.mesh_space = coordinates.space();
  return region;
}

sph::MeasuredRegion region_of_shape(const Scene& scene, const Shape& shape, const std::string& key) {
  const auto placed = [transform = geometry::Transform(shape)](uint kind, Vec3 center, Vec3 x, Vec3 y, Vec3 z) {
    return region_spanned_by(kind, transform.point(center),
                             {transform.vector(x), transform.vector(y), transform.vector(z)});
  };
  if (const auto* box = std::get_if<Box>(&shape.geometry)) {
    const Vec3 half = (box->max - box->min) / 2;
    sph::MeasuredRegion region = placed(sph::BOX_OUTLINE, middle(*box), {half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z});
    drop_idle_ends(scene, region.rows);
    return region;
  }
  if (const auto* sphere = std::get_if<Sphere>(&shape.geometry)) {
    const double radius = sphere->radius;
    return placed(sph::SPHERE_OUTLINE, sphere->center, {radius, 0, 0}, {0, radius, 0}, {0, 0, radius});
  }
  if (const auto* cylinder = std::get_if<Cylinder>(&shape.geometry)) {
    const auto [from, to, radius] = *cylinder;
    const auto [u, v] = geometry::cross_section_axes(*cylinder);
    sph::MeasuredRegion region =
        placed(sph::CYLINDER_OUTLINE, (from + to) / 2, radius * u, radius * v, (to - from) / 2);
    drop_idle_ends(scene, std::span(region.rows).last(1));
    return region;
  }
  return region_of_mesh(scene, shape, key);
}

Box bounds_at_start(const Scene& scene, const fill::Layout& layout) {
  Box box = empty_bounds();
  for (const geometry::TriangleMesh& surface : layout.surfaces) grow(box, bounds_of(surface.vertices));
  grow(box, padded(layout.liquid_bounds(), scene.spacing / 2));
  for (const Emitter& emitter : scene.emitters) grow(box, emitter.center);
  // An opening may be far wider than its channel, so only its height counts.
  const scene::Up up = scene::up_of(scene.gravity);
  for (const Opening& opening : scene.openings) {
    const double rise = scene::wet_heights(opening, scene).max - up.height_of(opening.center);
    grow(box, opening.center + rise * up.direction());
  }
  if (scene.bounds) box = overlaps(box, *scene.bounds) ? intersection(box, *scene.bounds) : *scene.bounds;
  for (int axis = 0; axis < 3; ++axis) {
    if (const auto& period = scene.periodic[axis])
      std::tie(box.min[axis], box.max[axis]) = std::tie(period->min, period->max);
  }
  return box;
}

// `places` counts those of all grids and maps.
sph::SampleLattice lattice_of(const Scene& scene, const FieldGrid& grid, Box box, std::optional<scene::Up> up,
                              const std::string& key, double& places) {
  if (scene::is_planar(scene)) box.min.z = box.max.z = 0;
  const double pitch = grid.cell.value_or(scene.spacing * (up ? MAP_CELL : 1));
  sph::SampleLattice lattice{.first = box.min, .pitch = pitch, .up = up};
  Vec3 counts{1, 1, 1};
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    const double cells = (box.max[axis] - box.min[axis]) / pitch;
    if (!up) {
      counts[axis] = std::floor(cells + LENGTH_ROUNDING) + 1;
    } else if (axis != up->axis) {
      counts[axis] = std::max(std::ceil(cells - LENGTH_ROUNDING), 1.0);
      lattice.first[axis] += pitch / 2;
      lattice.edged_axes[axis] = grid.box || scene.periodic[axis] ? 0 : 1;
    }
  }
  places += counts.x * counts.y * counts.z;
  if (!(places >= 1 && places <= scene::MAX_SAMPLED_PLACES)) {
    throw scene::scene_error(scene, key,
                             fmt::format(R"(takes the grids and maps to {:.0f} points, past the limit of {:.0f}; give )"
                                         R"(it a larger "cell" or a smaller "box")",
                                         places, scene::MAX_SAMPLED_PLACES));
  }
  lattice.counts = {std::size_t(counts.x), std::size_t(counts.y), std::size_t(counts.z)};
  return lattice;
}

std::vector<sph::SampleLattice> lattices_of(const Scene& scene, const fill::Layout& layout, SceneReport& report) {
  std::vector<sph::SampleLattice> lattices;
  std::optional<Box> whole;
  double places = 0;
  const auto add = [&](std::span<const FieldGrid> grids, std::string_view list, std::optional<scene::Up> up) {
    for (std::size_t index = 0; index < grids.size(); ++index) {
      const FieldGrid& grid = grids[index];
      const std::string key = fmt::format("{}.{}", list, index);
      if (!grid.box && !whole) whole = bounds_at_start(scene, layout);
      lattices.push_back(lattice_of(scene, grid, grid.box.value_or(whole.value_or(Box{})), up, key, places));
      if (!grid.statistics || grid.start <= scene.duration) continue;
      report.warnings.push_back(
          scene::scene_warning(scene, key + ".start", "is after the duration, so there will be no means or maxima"));
    }
  };
  add(scene.grids, "grids", std::nullopt);
  add(scene.maps, "maps", scene::up_of(scene.gravity));
  return lattices;
}

}  // namespace

sph::Measures measures_of(const Scene& scene, const fill::Layout& layout, SceneReport& report) {
  sph::Measures measures{.lattices = lattices_of(scene, layout, report)};
  for (std::size_t index = 0; index < scene.probes.size(); ++index) {
    const Probe& probe = scene.probes[index];
    const bool is_section = probe.kind == Probe::Kind::discharge;
    if (!is_section && probe.kind != Probe::Kind::volume) continue;
    sph::MeasuredRegion region = is_section
                                     ? region_of_section(scene, probe.section)
                                     : region_of_shape(scene, probe.shape, fmt::format("probes.{}.volume", index));
    if (!probe.on.empty()) region.solid = index_of_solid(scene, probe.on);
    (is_section ? measures.sections : measures.volumes).push_back(std::move(region));
  }
  return measures;
}

std::vector<sph::PaneledSolid> paneled_solids(const Scene& scene, std::span<const geometry::TriangleMesh> walls) {
  std::vector<sph::PaneledSolid> surfaces;
  std::size_t room = scene::MAX_PANELS;
  for (const std::string& name : scene.output.loads) {
    const uint solid = index_of_solid(scene, name);
    auto panels = walls::surface_panels(scene, scene.solids[solid], walls[solid], PANEL_PITCH, room);
    if (!panels) {
      throw scene::scene_error(
          scene, fmt::format("output.loads.{}", surfaces.size()),
          fmt::format(R"("{}" takes the surfaces past the limit of {} panels, which are each about )"
                      R"(a spacing wide; make it smaller, or give the scene "bounds")",
                      name, scene::MAX_PANELS));
    }
    room -= panels->size();
    surfaces.push_back({solid, std::move(*panels)});
  }
  return surfaces;
}

}  // namespace octosph::setup
