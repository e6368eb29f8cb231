#include "setup/sections.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cfloat>
#include <set>

#include "core/bounds.h"
#include "fill/scene_shapes.h"
#include "scene/nozzle.h"
#include "scene/openings.h"
#include "scene/plane.h"
#include "scene/problem.h"
#include "scene/up.h"
#include "setup/nozzles.h"
#include "setup/setup.h"

namespace octosph::setup {
namespace {

using Condition = sph::Section::Condition;

constexpr double MOST_SITES = 4'000'000;

// On the hydraulic diameter.
constexpr double TURBULENT_REYNOLDS = 4000;

// Whether a side has no ends, because it lies along z in a plane or goes around a period.
bool is_endless(const Scene& scene, Vec3 along, double side) {
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(along[axis]) < 0.999) continue;
    const auto& period = scene.periodic[axis];
    return axis >= scene.dimensions || (period && side > period->max - period->min - scene.spacing / 2);
  }
  return false;
}

sph::OpeningPlane plane_of(const Scene& scene, const Opening& opening, const Emitter& outline,
                           const Coordinates& coordinates) {
  const auto [across, upwards, normal] = scene::nozzle_axes(outline);
  const auto [width, height] = scene::nozzle_sides(outline);
  const bool bulges = opening.profile == Opening::Profile::parabolic;
  const bool is_endless_across = is_endless(scene, across, width);
  const bool is_endless_upwards = is_endless(scene, upwards, height);
  const Position center = coordinates.position(outline.center);
  return {.cell = center.cell,
          .is_round = uint(!outline.size),
          .fraction = center.fraction,
          .holds_pressure = uint(scene::holds_pressure(opening)),
          .normal = float3_of(normal),
          .half_width = float(width / scene.spacing / (is_endless_across ? 1 : 2)),
          .across = float3_of(across),
          .half_height = float(height / scene.spacing / (is_endless_upwards ? 1 : 2)),
          .slope = {},
          .value = 0,
          .least_pressure = opening.level.empty() ? -FLT_MAX : 0,
          .width_bulge = float(bulges && !is_endless_across),
          .height_bulge = float(bulges && !is_endless_upwards)};
}

void set_condition(const Scene& scene, const Opening& opening, const sph::Units& units, sph::Section& section) {
  const auto take = [&](Condition condition, const Series& values, double unit, double zero = 0) {
    if (values.empty()) return;
    section.condition = condition;
    for (const auto [time, value] : values) section.values.push_back({time, (value - zero) / unit});
  };
  take(Condition::level, opening.level, scene.spacing, scene::up_of(scene.gravity).height_of(opening.center));
  take(Condition::pressure, opening.pressure, units.pressure(1));
  take(Condition::speed, opening.speed, scene.spacing);
  take(Condition::discharge, opening.discharge, std::pow(scene.spacing, scene.dimensions));
}

std::set<std::string_view> liquids_before(const Scene& scene, const Emitter& outline, const fill::Layout& layout) {
  const std::array<Vec3, 3> axes = scene::nozzle_axes(outline);
  const std::array<double, 2> sides = scene::nozzle_sides(outline);
  const auto is_before = [&](Vec3 point) {
    const Vec3 offset = point - outline.center;
    const double gap = dot(offset, axes[2]) / scene.spacing;
    const double x = std::abs(dot(offset, axes[0])) / sides[0];
    const double y = std::abs(dot(offset, axes[1])) / sides[1];
    return gap >= 0 && gap < SUPPORT && (outline.size ? std::max(x, y) : std::hypot(x, y)) <= 0.5;
  };
  std::set<std::string_view> names;
  for (std::size_t fluid = 0; fluid < scene.fluids.size(); ++fluid) {
    if (layout.ranks->any(std::ranges::any_of(layout.particles[fluid], is_before)))
      names.insert(scene.fluids[fluid].material);
  }
  return names;
}

std::string_view material_of(const Scene& scene, std::size_t index, std::span<const std::string_view> liquids,
                             const fill::Layout& layout) {
  const Opening& opening = scene.openings[index];
  if (opening.material) return *opening.material;
  if (liquids.size() == 1) return liquids.front();
  const std::set<std::string_view> present = liquids_before(scene, scene::outline_of(opening, scene), layout);
  if (present.size() == 1) return *present.begin();
  throw scene::scene_error(scene, fill::opening_key(index) + ".material",
                           fmt::format(R"(is required, since the scene has "{}", and {} starts at the opening)",
                                       fmt::join(liquids, R"(" and ")"), present.empty() ? "none" : "more than one"));
}

// For a level or a pressure, it is the most that the head could give.
double reynolds_number(const Scene& scene, const Opening& opening, double density, double viscosity) {
  const auto [width, height] = scene::nozzle_sides(scene::outline_of(opening, scene));
  const double diameter = scene::is_planar(scene) ? 2 * height : 2 * width * height / (width + height);
  const auto [bottom, top] = scene::wet_heights(opening, scene);
  const double speed = opening.level.empty() ? scene::top_speed_of(opening, scene, density)
                                             : std::sqrt(length(scene.gravity) * (top - bottom));
  return density * speed * diameter / viscosity;
}

}  // namespace

std::vector<uint> materials_of_openings(const Scene& scene, const fill::Layout& layout) {
  const std::vector<std::string_view> liquids = scene::liquids_of(scene);
  std::vector<uint> materials;
  materials.reserve(scene.openings.size());
  for (std::size_t index = 0; index < scene.openings.size(); ++index)
    materials.push_back(material_named(scene, material_of(scene, index, liquids, layout)));
  return materials;
}

void warn_of_stray_openings(const Scene& scene, const fill::Layout& layout, std::vector<std::string>& warnings) {
  if (scene.openings.empty() || scene.solids.empty()) return;
  Box solids = empty_bounds();
  for (const geometry::TriangleMesh& surface : layout.surfaces) grow(solids, bounds_of(surface.vertices));
  grow(solids, layout.liquid_bounds());
  const int up = scene::up_of(scene.gravity).axis;
  for (std::size_t index = 0; index < scene.openings.size(); ++index) {
    const Emitter outline = scene::outline_of(scene.openings[index], scene);
    Vec3 ahead = outline.center + SUPPORT * scene.spacing * scene::nozzle_axes(outline)[2];
    ahead[up] = middle(solids)[up];
    if (overlaps(solids, padded({ahead, ahead}, scene.spacing / 2))) continue;
    warnings.push_back(scene::scene_warning(scene, fill::opening_key(index),
                                            "faces empty space, beside all solids and liquid; put it flush with the "
                                            "wall, with its direction pointing into the scene"));
  }
}

// Where any opening gives its flow, the others carry that.
bool openings_are_turbulent(const Scene& scene, std::span<const uint> materials, const sph::Problem& problem) {
  const bool has_given_flow = !std::ranges::all_of(scene.openings, scene::holds_pressure);
  for (std::size_t index = 0; index < scene.openings.size(); ++index) {
    const Opening& opening = scene.openings[index];
    if (has_given_flow && scene::holds_pressure(opening)) continue;
    const double viscosity = problem.units.pressure(1) * problem.liquids[materials[index]].viscosity;
    if (reynolds_number(scene, opening, scene.materials[materials[index]].density, viscosity) > TURBULENT_REYNOLDS)
      return true;
  }
  return false;
}

sph::Section section_of(const Scene& scene, std::size_t index, uint material, const sph::Problem& problem) {
  const Opening& opening = scene.openings[index];
  const Coordinates& coordinates = problem.units.coordinates;
  const Emitter outline = scene::outline_of(opening, scene);
  const auto [width, height] = scene::nozzle_sides(outline);
  const double columns = scene::is_planar(scene) ? 1 : std::max(width / scene.spacing, 1.0);
  if (const double sites = columns * std::max(height / scene.spacing, 1.0); sites > MOST_SITES) {
    throw scene::scene_error(
        scene, fill::opening_key(index) + (opening.size ? ".size" : ".radius"),
        fmt::format("spans {:.3g} particles, past the limit of {:.0f}; lengths are in meters", sites, MOST_SITES));
  }
  const std::string key = fill::opening_key(index) + ".center";
  const sph::Nozzle nozzle = nozzle_of(scene, outline, key, problem.solids, coordinates);
  if (is_crowded(scene, outline, problem.solids, coordinates)) {
    throw scene::scene_error(scene, key,
                             "a wall stands just before the opening; put it on the wall's wet side, with "
                             "its direction pointing into the scene");
  }
  const sph::Liquid& liquid = problem.liquids[material];
  sph::Section section{.plane = plane_of(scene, opening, outline, coordinates),
                       .site_area = scene.spacing / nozzle.pitch,
                       .scene_up = float3_of(scene::up_of(scene.gravity).direction()),
                       .mass = 1 / double(liquid.inverse_mass),
                       .viscosity = liquid.viscosity * liquid.inverse_mass};
  set_condition(scene, opening, problem.units, section);
  for (const Vec3 point : nozzle.layer) {
    const float3 offset = coordinates.in_spacings(point - outline.center);
    section.sites.push_back({.offset = offset, .profile = profile_at(section.plane, offset)});
  }
  set_gravity(section, problem.gravity);
  return section;
}

}  // namespace octosph::setup
