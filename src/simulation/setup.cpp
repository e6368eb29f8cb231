#include "simulation/setup.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/host_memory.h"
#include "geometry/layout.h"
#include "geometry/wall_builder.h"
#include "scene/problem.h"
#include "scene/shape_source.h"
#include "tree/host_builder.h"

namespace octosph {
namespace {

constexpr double EARTH_GRAVITY = 9.81;

// The layout, the records to upload, and a few frames on their way out.
constexpr std::uint64_t HOST_BYTES_PER_PARTICLE = 200;

// The neighbor lists of this many fit one Direct3D buffer.
constexpr std::uint64_t MAX_D3D11_PARTICLES = 9'000'000;

// The neighbor lists of this many fit their 32-bit offsets.
constexpr std::uint64_t MAX_PARTICLES = 350'000'000;

std::uint64_t device_bytes_per_particle(TreeBuilder builder) {
  return Solver::BYTES_PER_PARTICLE + (builder == TreeBuilder::host ? HostBuilder::DEVICE_BYTES_PER_PARTICLE : 0);
}

std::uint64_t particle_limit(const DeviceInfo& device, TreeBuilder builder) {
  const std::uint64_t on_device = device_bytes_per_particle(builder);
  std::uint64_t on_host = HOST_BYTES_PER_PARTICLE;
  if (device.backend == "cpu") on_host += on_device;
  if (builder == TreeBuilder::host) on_host += HostBuilder::HOST_BYTES_PER_PARTICLE;
  return std::min({device.backend == "d3d11" ? MAX_D3D11_PARTICLES : MAX_PARTICLES, device.memory_bytes / on_device,
                   host_memory_bytes() / on_host});
}

uint material_of(const Scene& scene, const Fluid& fluid) {
  return uint(std::ranges::find(scene.materials, fluid.material, &Material::name) - scene.materials.begin());
}

Units units_of(const Scene& scene, const Layout& layout) {
  double lightest = HUGE_VAL;
  for (const Fluid& fluid : scene.fluids) {
    lightest = std::min(lightest, scene.materials[material_of(scene, fluid)].density);
  }
  const auto first = std::ranges::find_if(layout.particles, [](const auto& points) { return !points.empty(); });
  // Half a spacing keeps a lattice off the cells' faces.
  const Vec3 origin = first->front() - Vec3{0.5, 0.5, 0.5} * scene.spacing;
  return {Coordinates(scene.spacing, scene.periodic, origin), lightest};
}

// Materials that no fluid uses stay empty, so that they cannot shorten the step.
std::vector<Liquid> liquids_of(const Scene& scene, const Units& units) {
  std::vector<Liquid> liquids(scene.materials.size());
  for (const Fluid& fluid : scene.fluids) {
    const uint index = material_of(scene, fluid);
    const Material& material = scene.materials[index];
    liquids[index] = {float(units.density / material.density), float(material.viscosity / units.pressure(1)),
                      float(material.surface_tension / (units.pressure(1) * units.spacing())), 0};
  }
  return liquids;
}

Bounds bounds_of(const Scene& scene, const Coordinates& coordinates) {
  const Box box = scene.bounds.value_or(Box{{-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}});
  const Position low = coordinates.unfolded_position(box.min);
  const Position high = coordinates.unfolded_position(box.max);
  return {low.cell, 0, low.fraction, 0, high.cell, 0, high.fraction, 0};
}

void warn_of_thick_liquids(const Scene& scene, Setup& setup) {
  const double usual_step = std::sqrt(scene.spacing / EARTH_GRAVITY);
  for (std::size_t index = 0; index < scene.materials.size(); ++index) {
    const double step = viscous_step(setup.problem.liquids[index]);
    if (step > usual_step / 1000) continue;
    const std::string cause = fmt::format("limits the step to {:.2g} s, so the run will be slow", step);
    setup.report.warnings.emplace_back(
        scene_error(scene, "materials." + scene.materials[index].name + ".viscosity", cause).what());
  }
}

void add_particles(const Scene& scene, std::size_t fluid_index, const Layout& layout, Setup& setup) {
  const Coordinates& coordinates = setup.units.coordinates;
  const Fluid& fluid = scene.fluids[fluid_index];
  const uint material = material_of(scene, fluid);
  const uint traits = traits_of(setup.problem.liquids[material]);
  const std::vector<Vec3>& points = layout.particles[fluid_index];
  const std::vector<Vec3>& velocities = layout.velocities[fluid_index];
  Particles& particles = setup.problem.particles;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!coordinates.holds(points[i])) {
      throw scene_error(scene, fmt::format("fluids.{}", fluid_index),
                        "lies more than two billion spacings from the first liquid");
    }
    const Position position = coordinates.position(points[i]);
    const Vec3 velocity = velocities.empty() ? fluid.velocity : fluid.velocity + velocities[i];
    particles[CELLS].push_back(cell_record(position, uint(particles[CELLS].size())));
    particles[PLACES].push_back(place_record(position, 0));
    particles[VELOCITIES].push_back(vector_record(coordinates.in_spacings(velocity), traits));
    particles[DETAILS].emplace_back(material, 0, 0, 0);
  }
}

}  // namespace

Setup set_up(const Scene& scene, const DeviceInfo& device, TreeBuilder builder) {
  scene.validate();
  const Layout layout = lay_out(scene, particle_limit(device, builder));
  Setup setup{units_of(scene, layout), {}, {}};
  const Coordinates& coordinates = setup.units.coordinates;

  SceneReport& report = setup.report;
  for (const auto& points : layout.particles) {
    report.particles_by_fluid.push_back(points.size());
    report.particles += points.size();
  }
  report.left_out = layout.left_out;
  report.warnings = layout.warnings;

  Problem& problem = setup.problem;
  problem.space = coordinates.space();
  problem.gravity = coordinates.in_spacings(scene.gravity);
  problem.usual_gravity = EARTH_GRAVITY / scene.spacing;
  problem.bounds = bounds_of(scene, coordinates);
  problem.settings = scene.solver;
  problem.liquids = liquids_of(scene, setup.units);
  warn_of_thick_liquids(scene, setup);
  problem.solids = build_walls(scene, layout.surfaces, coordinates);
  problem.settle =
      std::ranges::none_of(scene.fluids, [](const Fluid& fluid) { return fluid.random || has_points(fluid); });
  for (auto& records : problem.particles) records.reserve(report.particles);
  for (std::size_t index = 0; index < scene.fluids.size(); ++index) {
    add_particles(scene, index, layout, setup);
  }
  report.memory_bytes = report.particles * device_bytes_per_particle(builder) + problem.solids.size() * sizeof(uint4);
  return setup;
}

}  // namespace octosph
