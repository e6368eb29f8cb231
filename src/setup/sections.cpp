#include "setup/sections.h"

#include <fmt/format.h>

#include <cfloat>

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
          .holds_pressure = uint(opening.speed.empty() && opening.discharge.empty()),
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

}  // namespace

sph::Section section_of(const Scene& scene, std::size_t index, const sph::Problem& problem) {
  const Opening& opening = scene.openings[index];
  const Coordinates& coordinates = problem.units.coordinates;
  Emitter outline = scene::outline_of(opening);
  if (scene::is_planar(scene)) outline = scene::in_plane(outline, scene);
  const auto [width, height] = scene::nozzle_sides(outline);
  const double columns = scene::is_planar(scene) ? 1 : std::max(width / scene.spacing, 1.0);
  if (const double sites = columns * std::max(height / scene.spacing, 1.0); sites > MOST_SITES) {
    throw scene::scene_error(
        scene, fmt::format("openings.{}.{}", index, opening.size ? "size" : "radius"),
        fmt::format("spans {:.3g} particles, past the limit of {:.0f}; lengths are in meters", sites, MOST_SITES));
  }
  const std::string key = fmt::format("openings.{}.center", index);
  const sph::Nozzle nozzle = nozzle_of(scene, outline, key, problem.solids, coordinates);
  if (is_crowded(scene, outline, problem.solids, coordinates)) {
    throw scene::scene_error(scene, key,
                             "a wall stands just before the opening; put it on the wall's wet side, with "
                             "its direction pointing into the scene");
  }
  const float3 up = float3_of(scene::up_of(scene.gravity).direction());
  const sph::Liquid& liquid = problem.liquids[material_named(scene, opening.material)];
  sph::Section section{.plane = plane_of(scene, opening, outline, coordinates),
                       .site_area = scene.spacing / nozzle.pitch,
                       .up = up,
                       .gravity = -dot(problem.gravity, up),
                       .mass = 1 / double(liquid.inverse_mass),
                       .viscosity = liquid.viscosity * liquid.inverse_mass};
  set_condition(scene, opening, problem.units, section);
  for (const Vec3 point : nozzle.layer) section.sites.push_back(coordinates.in_spacings(point - outline.center));
  return section;
}

}  // namespace octosph::setup
