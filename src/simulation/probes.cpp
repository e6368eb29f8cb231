#include "simulation/probes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>

#include "bodies/links.h"
#include "octosph/error.h"
#include "scene/names.h"
#include "scene/probe_columns.h"
#include "scene/up.h"

namespace octosph::simulation {
namespace {

// A vertical line is sampled this many spacings apart, as far as this many spacings from its point.
constexpr double LINE_PITCH = 0.5;
constexpr double LINE_REACH = 4096;

constexpr float SURFACE_FILL = 0.5f;

// Where a probe's samples lie among all of them.
struct Stretch {
  std::size_t first = 0;
  std::size_t count = 0;
  double bottom = 0;  // Of a line: the height half a pitch under its first sample.
};

// Where a probe is now. A `height` gauge turns with the solid that it rides on.
struct Placement {
  Vec3 point;
  Vec3 line;
};

Placement placement_of(const Probe& probe, const Scene& scene, const sph::Solver& solver) {
  const Vec3 up = scene::up_of(scene.gravity).direction();
  if (probe.on.empty()) return {probe.point, up};
  const bodies::Body& body = solver.bodies()[solid_named(scene, probe.on)];
  return {body.placed(probe.point), probe.kind == Probe::Kind::height ? body.pose.orientation * up : up};
}

// Samples only where there may be liquid, but always at the same heights.
Stretch add_line(const Probe& probe, const Placement& placement, const sph::Units& units, const tree::Extent& extent,
                 std::vector<Position>& positions) {
  const double pitch = LINE_PITCH * units.spacing();
  const auto [point, line] = placement;
  const Vec3 low = units.coordinates.metres({extent.low, {-1, -1, -1}});
  const Vec3 high = units.coordinates.metres({extent.high, {2, 2, 2}});
  Interval liquid;
  for (int axis = 0; axis < 3; ++axis) {
    liquid.min += std::min(line[axis] * low[axis], line[axis] * high[axis]);
    liquid.max += std::max(line[axis] * low[axis], line[axis] * high[axis]);
  }
  const double height = dot(line, point);
  const double most = LINE_REACH / LINE_PITCH;
  const double least = probe.kind == Probe::Kind::height ? 0 : -most;
  const auto first = int(std::clamp(std::floor((liquid.min - height) / pitch), least, most));
  const auto last = int(std::clamp(std::ceil((liquid.max - height) / pitch), least, most));
  const Stretch stretch{positions.size(), std::size_t(last - first), height + first * pitch};
  for (int index = first; index < last; ++index) {
    positions.push_back(units.coordinates.position(point + line * ((index + 0.5) * pitch)));
  }
  return stretch;
}

// In pitches. Summing the fill keeps the volume of a rough surface, which a threshold would shave.
double wetted_length(std::span<const sph::Sample> samples) {
  double length = 0;
  for (const sph::Sample& sample : samples) length += sample.fill;
  return length;
}

// In pitches above the line's bottom: the top of the longest wet stretch, if there is one.
std::optional<double> surface_of(std::span<const sph::Sample> samples) {
  std::size_t start = 0;
  std::size_t end = 0;
  for (std::size_t index = 0, wet_from = 0; index < samples.size(); ++index) {
    if (samples[index].fill <= SURFACE_FILL) wet_from = index + 1;
    if (index + 1 - wet_from > end - start) std::tie(start, end) = std::pair(wet_from, index + 1);
  }
  if (end == 0) return std::nullopt;
  constexpr auto BLUR = std::size_t(SUPPORT / LINE_PITCH);
  const std::size_t from = std::max(end, start + BLUR) - BLUR;
  return double(from) + wetted_length(samples.subspan(from, std::min(end + BLUR, samples.size()) - from));
}

double tracer_reading(const Probe& probe, const Scene& scene, sph::Solver& solver) {
  const std::vector<std::string_view> names = scene::scalar_names(scene);
  const auto scalar = std::size_t(std::ranges::find(names, probe.tracer) - names.begin());
  const Position position = solver.units().coordinates.position(placement_of(probe, scene, solver).point);
  return sph::value_of_scalar(solver.gauges().sample({&position, 1}, sph::field_of_scalar(scalar))[0].scalars, scalar);
}

void add_vector(std::vector<double>& values, Vec3 v) { values.insert(values.end(), {v.x, v.y, v.z}); }

void add_solid_reading(const Probe& probe, uint solid, const sph::Solver& solver, std::vector<double>& values) {
  const auto& [position, turn] = solver.bodies()[solid].pose;
  const sph::Load& load = solver.loads().last(solid);
  if (probe.kind == Probe::Kind::force) add_vector(values, load.force);
  if (probe.kind == Probe::Kind::torque) {
    const Vec3 torque = probe.about ? load.torque_about(*probe.about, solver.bodies()[solid]) : load.torque;
    add_vector(values, solver.units().coordinates.space().planar != 0 ? Vec3{0, 0, torque.z} : torque);
  }
  if (probe.kind == Probe::Kind::position) add_vector(values, position);
  if (probe.kind == Probe::Kind::orientation) values.insert(values.end(), {turn.w, turn.x, turn.y, turn.z});
}

}  // namespace

uint solid_named(const Scene& scene, std::string_view name) {
  const auto found = std::ranges::find(scene.solids, name, &Solid::name);
  if (name.empty() || found == scene.solids.end()) throw InputError(fmt::format(R"(no solid is named "{}")", name));
  return uint(found - scene.solids.begin());
}

std::vector<std::string> probe_columns_of(const Scene& scene) {
  std::vector<std::string> columns;
  for (const Probe& probe : scene.probes) {
    const std::string_view suffixes = scene::column_suffixes(probe.kind);
    if (suffixes.empty()) columns.push_back(probe.name);
    for (const char suffix : suffixes) columns.push_back(probe.name + '_' + suffix);
  }
  return columns;
}

std::vector<std::size_t> load_columns_of(const Scene& scene) {
  std::vector<std::size_t> columns;
  std::size_t next = 0;
  for (const Probe& probe : scene.probes) {
    for (const std::size_t end = next + std::max<std::size_t>(scene::column_suffixes(probe.kind).size(), 1); next < end;
         ++next) {
      if (scene::is_averaged(probe.kind)) columns.push_back(next);
    }
  }
  return columns;
}

std::vector<double> read_loads(const Scene& scene, const sph::Solver& solver) {
  std::vector<double> values;
  std::size_t section = 0;
  for (const Probe& probe : scene.probes) {
    if (probe.kind == Probe::Kind::discharge) values.push_back(solver.flows().discharge(section++) / scene.slab());
    if (scene::is_load(probe.kind)) add_solid_reading(probe, solid_named(scene, probe.solid), solver, values);
  }
  return values;
}

std::vector<double> read_probes(const Scene& scene, sph::Solver& solver) {
  const sph::Units& units = solver.units();
  const scene::Up up = scene::up_of(scene.gravity);
  std::vector<Position> positions;
  std::vector<Stretch> stretches;
  for (const Probe& probe : scene.probes) {
    if (probe.kind == Probe::Kind::height || probe.kind == Probe::Kind::elevation) {
      stretches.push_back(
          add_line(probe, placement_of(probe, scene, solver), units, solver.particles().extent(), positions));
    } else if (probe.kind >= Probe::Kind::tracer) {
      stretches.emplace_back();
    } else {
      stretches.push_back({positions.size(), 1, 0});
      positions.push_back(units.coordinates.position(placement_of(probe, scene, solver).point));
    }
  }
  const std::vector<sph::Sample> samples = solver.gauges().sample(positions);
  const std::vector<double> volumes = solver.flows().volumes();
  auto volume = volumes.begin();
  std::size_t section = 0;

  const double pitch = LINE_PITCH * units.spacing();
  std::vector<double> values;
  for (std::size_t index = 0; index < scene.probes.size(); ++index) {
    const Probe& probe = scene.probes[index];
    const Stretch& stretch = stretches[index];
    const auto own = std::span(samples).subspan(stretch.first, stretch.count);
    switch (probe.kind) {
      case Probe::Kind::pressure:
        values.push_back(units.pressure(own[0].pressure));
        break;
      case Probe::Kind::velocity:
        add_vector(values, units.velocity(own[0].velocity));
        break;
      case Probe::Kind::height:
        values.push_back(wetted_length(own) * pitch);
        break;
      case Probe::Kind::elevation: {
        const std::optional<double> surface = surface_of(own);
        values.push_back(surface ? up.sign * (stretch.bottom + *surface * pitch)
                                 : placement_of(probe, scene, solver).point[up.axis]);
        break;
      }
      case Probe::Kind::tracer:
        values.push_back(tracer_reading(probe, scene, solver));
        break;
      case Probe::Kind::discharge:
        values.push_back(solver.flows().discharge(section++) / scene.slab());
        break;
      case Probe::Kind::volume:
        values.push_back(*volume++ / scene.slab());
        break;
      case Probe::Kind::tension:
      case Probe::Kind::angle:
      case Probe::Kind::travel:
        values.push_back(solver.links()->reading(scene, probe));
        break;
      default:
        add_solid_reading(probe, solid_named(scene, probe.solid), solver, values);
    }
  }
  return values;
}

}  // namespace octosph::simulation
