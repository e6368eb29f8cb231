#include "setup/setup.h"

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "bodies/posed_scene.h"
#include "core/host_memory.h"
#include "fill/drains.h"
#include "fill/large_shapes.h"
#include "fill/layout.h"
#include "fill/planar_scene.h"
#include "fill/shared_lists.h"
#include "scene/moving_parts.h"
#include "scene/names.h"
#include "scene/nozzle.h"
#include "scene/openings.h"
#include "scene/plane.h"
#include "scene/points.h"
#include "scene/problem.h"
#include "setup/changing_gravity.h"
#include "setup/conditions.h"
#include "setup/measures.h"
#include "setup/nozzles.h"
#include "setup/sections.h"
#include "setup/seeds.h"
#include "setup/wall_meshes.h"
#include "setup/waves.h"
#include "setup/worlds.h"
#include "sph/step/solver.h"
#include "sph/surface/surroundings.h"
#include "tree/host_builder.h"
#include "walls/wall_builder.h"

namespace octosph::setup {
namespace {

constexpr double ATMOSPHERE = 101325;

// In spacings, between the points at which a solid's surface takes the pressure.
constexpr double POINT_PITCH = 1.25;

// The layout, a checkpoint, and a few frames on their way out.
constexpr std::uint64_t HOST_BYTES_PER_PARTICLE = 200;

// A diffusivity times the longest step, over the spacing squared. Diffusion takes ten sub-steps for each unit of it.
constexpr double MOST_DIFFUSION_NUMBER = 500;

// The scratch that surface tension borrows, beyond what the pressure solve does.
constexpr std::size_t TENSION_RECORDS = 4;

// Likewise for a liquid that is not Newtonian.
constexpr std::size_t RHEOLOGY_RECORDS = 2;

// Bytes a particle that CUDA's 16-bit lists save.
constexpr std::uint64_t NARROW_SAVING = 64;

// The neighbor lists of this many fit the largest buffer that any Direct3D adapter assures.
constexpr std::uint64_t MAX_D3D11_PARTICLES = 9'000'000;
constexpr std::uint64_t MAX_D3D11_BUFFER_BYTES = std::uint64_t(2) << 30U;

// The neighbor lists of this many fit their 32-bit offsets.
constexpr std::uint64_t MAX_PARTICLES = 350'000'000;

std::uint64_t device_bytes_per_particle(TreeBuilder builder) {
  return sph::Solver::BYTES_PER_PARTICLE +
         (builder == TreeBuilder::host ? tree::HostBuilder::DEVICE_BYTES_PER_PARTICLE : 0);
}

std::vector<uint> used_materials(const Scene& scene, std::span<const std::string> later) {
  std::vector<uint> used;
  for (const std::string_view name : scene::liquids_of(scene)) used.push_back(material_named(scene, name));
  for (const std::string& name : later) used.push_back(material_named(scene, name));
  return used;
}

sph::Units units_of(const Scene& scene, const fill::Layout& layout, std::span<const uint> used,
                    std::optional<Vec3> origin) {
  double lightest = HUGE_VAL;
  for (const uint index : used) lightest = std::min(lightest, scene.materials[index].density);
  const std::optional<Vec3> first = layout.first_particle();
  const Vec3 liquid = first                     ? *first
                      : !scene.emitters.empty() ? scene.emitters.front().center
                                                : scene.openings.front().center;
  // Half a spacing keeps a lattice off the cells' faces.
  return {Coordinates(scene.spacing, scene.periodic, origin.value_or(liquid - Vec3{0.5, 0.5, 0.5} * scene.spacing),
                      scene.dimensions),
          lightest};
}

sph::Bounds bounds_of(const Scene& scene, const sph::Worlds& worlds, const Coordinates& coordinates) {
  const Box box = scene.bounds.value_or(worlds.region);
  const Position low = coordinates.unfolded_position(box.min);
  const Position high = coordinates.unfolded_position(box.max);
  return {.low_cell = low.cell,
          .low_fraction = low.fraction,
          .high_cell = high.cell,
          .high_fraction = high.fraction,
          .pitch = worlds.pitch};
}

sph::ParticleKind kind_of(uint material, const TracerValues& tracers, const Scene& scene, const sph::Problem& problem) {
  sph::ParticleKind kind{.material = material, .viscosity_and_state = first_state_of(problem.liquids[material])};

  for (const std::string_view name : scene::scalar_names(scene)) {
    const auto given = tracers.find(std::string(name));
    kind.scalars.push_back(given != tracers.end() ? float(given->second) : 0);
  }
  return kind;
}

std::vector<float> diffusivities_of(const Scene& scene, const sph::Problem& problem) {
  const double area = scene.spacing * scene.spacing;
  const double longest_step = std::max(problem.settings.fixed_step.value_or(0), 1 / std::sqrt(problem.gravity_scale));
  const double most = MOST_DIFFUSION_NUMBER * area / longest_step;
  std::vector<float> diffusivities;
  for (const std::string_view name : scene::scalar_names(scene)) {
    const auto tracer = std::ranges::find(scene.tracers, name, &Tracer::name);
    const double diffusivity = tracer != scene.tracers.end() ? tracer->diffusivity : 0;
    if (diffusivity > most) {
      throw scene::scene_error(
          scene, fmt::format("tracers.{}.diffusivity", name),
          fmt::format("must be at most {:.3g} m²/s at this spacing, or each step would take thousands of sub-steps",
                      most));
    }
    diffusivities.push_back(float(diffusivity / area));
  }
  return diffusivities;
}

void add_fluids(const Scene& scene, fill::Layout& layout, sph::Problem& problem) {
  const auto is_too_far = [&](Vec3 point) { return !problem.units.coordinates.holds(point); };
  std::uint64_t earlier_ids = 0;
  for (std::size_t index = 0; index < scene.fluids.size(); ++index) {
    const Fluid& fluid = scene.fluids[index];
    if (layout.ranks->any(std::ranges::any_of(layout.particles[index], is_too_far))) {
      throw scene::scene_error(scene, fmt::format("fluids.{}", index),
                               "lies more than two billion spacings from the first liquid");
    }
    const fill::Stretch stretch = fill::stretch_of(layout.particles[index].size(), *layout.ranks);
    problem.particles.fluids.push_back(
        {.kind = kind_of(material_named(scene, fluid.material), fluid.tracers, scene, problem),
         .points = std::move(layout.particles[index]),
         .velocity = fluid.velocity,
         .added_velocities = std::move(layout.velocities[index]),
         .first_id = earlier_ids + stretch.first});
    earlier_ids += stretch.whole;
  }
}

void add_openings(const Scene& scene, const fill::Layout& layout, sph::Problem& problem) {
  const std::vector<uint> materials = materials_of_openings(scene, layout);
  for (std::size_t index = 0; index < scene.openings.size(); ++index) {
    problem.sections.push_back(section_of(scene, index, materials[index], problem));
    problem.sections.back().kind = kind_of(materials[index], scene.openings[index].tracers, scene, problem);
  }
  problem.is_turbulent = problem.is_turbulent || openings_are_turbulent(scene, materials, problem);
}

// The liquid fills the room that the solids leave at time 0. The surfaces are those of the scene's poses.
fill::Layout layout_at_start(const Scene& scene, std::uint64_t limit, const Start& start) {
  if (std::ranges::none_of(scene.solids, [](const Solid& solid) { return solid.motion.has_value(); })) {
    return fill::lay_out(scene, limit, start.rules, *start.ranks);
  }
  std::vector<geometry::TriangleMesh> surfaces = fill::solid_surfaces(scene);
  fill::Layout layout = fill::lay_out(bodies::with_solids_posed(scene, bodies::Bodies(scene, surfaces).all()), limit,
                                      start.rules, *start.ranks);
  layout.surfaces = std::move(surfaces);
  return layout;
}

// A scene of these solids alone, without the liquid, whose points may be many.
Scene scene_of(const Scene& scene, std::vector<Solid> solids) {
  return {.spacing = scene.spacing,
          .solids = std::move(solids),
          .source = scene.source,
          .emitters = scene.emitters,
          .dimensions = scene.dimensions};
}

// Whether an element of the multigrid, which is four spacings wide, could reach through it.
bool is_thin(const geometry::TriangleMesh& mesh, const Scene& scene) {
  double volume = 0;
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3 normal = geometry::area_vector({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]});
    volume += dot(normal, mesh.vertices[a] - mesh.vertices[0]) / 3;
    area += length(scene::is_planar(scene) ? scene::in_plane(normal) : normal);
  }
  return 2 * std::abs(volume) < 4 * scene.spacing * area;
}

void add_walls(const Scene& scene, fill::Layout& layout, uint copies, sph::Problem& problem) {
  std::vector<geometry::TriangleMesh> meshes = wall_meshes(scene, problem.bodies.all(), layout);
  problem.measures.surfaces = paneled_solids(scene, meshes);
  std::vector<geometry::TriangleMesh> surfaces = std::move(layout.surfaces);
  std::map<uint, Vec3> anchors;
  for (uint solid = 0; solid < scene.solids.size(); ++solid) {
    if (scene.solids[solid].is_free()) anchors[solid] = problem.bodies.all()[solid].center;
  }
  Scene walls = scene_of(scene, scene.solids);
  walls.periodic = scene.periodic;
  add_nozzle_solids(walls, surfaces);
  meshes.insert(meshes.end(), surfaces.begin() + std::ssize(meshes), surfaces.end());
  problem.solids = walls::build_walls(walls, meshes, problem.units.coordinates, anchors, copies);
  for (uint solid = 0; solid < scene.solids.size(); ++solid) {
    if (scene.solids[solid].container) problem.containers.push_back(solid);
    if (std::holds_alternative<Mesh>(scene.solids[solid].shape.geometry) && is_thin(surfaces[solid], scene))
      problem.has_thin_mesh = true;
    if (scene::deforms(scene.solids[solid].shape)) problem.has_thin_mesh = true;  // It may become so.
  }
  problem.surface_points = [walls = std::move(walls), surfaces = std::move(surfaces), anchors,
                            coordinates = problem.units.coordinates](uint solid, std::size_t most) {
    if (scene::deforms(walls.solids[solid].shape)) return std::vector<walls::SurfacePoint>{};
    return walls::surface_points(walls, surfaces, coordinates, anchors, solid, POINT_PITCH, most);
  };
}

// As Drain reads it. The nozzles' parts follow the scene's solids.
std::vector<uint> table_of_tanks(std::span<const fill::SinksThrough> drains, std::size_t solids) {
  std::vector<uint> table(solids);
  for (std::size_t solid = 0; solid < drains.size(); ++solid) {
    const fill::SinksThrough& sinks = drains[solid];
    if (!sinks) continue;
    table[solid] = uint(table.size());
    table.insert(table.end(), sinks->begin(), sinks->end());
    table.push_back(UINT32_MAX);
  }
  table.push_back(UINT32_MAX);  // No buffer may be empty.
  return table;
}

// These are not cut to a period, since they have to stay closed.
void add_sinks(const Scene& scene, uint copies, sph::Problem& problem, SceneReport& report) {
  if (scene.sinks.empty()) return;
  Scene sinks = scene_of(scene, {});
  for (const Sink& sink : scene.sinks) sinks.solids.push_back({"", sink.shape});
  fill::SceneShapes shapes(scene);
  const std::vector<geometry::TriangleMesh> surfaces = shapes.sink_surfaces();
  problem.sinks = walls::build_walls(sinks, surfaces, problem.units.coordinates, {}, copies);
  problem.sink_tanks = table_of_tanks(
      fill::find_drains(bodies::with_solids_posed(scene, problem.bodies.all()), surfaces, report.warnings),
      problem.solids[0].x);
}

std::uint64_t memory_for(const Scene& scene, const sph::Problem& problem, std::uint64_t particles,
                         TreeBuilder builder) {
  // With sinks or bounds there is no telling how many will stay.
  if (scene.sinks.empty() && !scene.bounds) particles += scene::expected_emission(scene);
  const std::size_t more_records = problem.particles.columns - sph::column_count(0) +
                                   (sph::highest_tension_of(problem) > 0 ? TENSION_RECORDS : 0) +
                                   (problem.flow_curves.empty() ? 0 : RHEOLOGY_RECORDS);
  return particles * (device_bytes_per_particle(builder) + more_records * sizeof(uint4)) +
         problem.solids.size() * sizeof(uint4);
}

SceneReport report_of(const fill::Layout& layout, const bodies::Bodies& bodies) {
  SceneReport report;
  for (std::size_t fluid = 0; fluid < layout.particles.size(); ++fluid)
    report.particles += report.particles_by_fluid.emplace_back(layout.count_of(fluid));
  report.left_out = layout.left_out;
  report.warnings = layout.warnings;
  for (const bodies::Body& body : bodies.all()) report.centers.push_back(body.center);
  return report;
}

// Liquid in the air would land in a heap, and no solve would see that coming.
SolverSettings settings_of(const Scene& scene, SceneReport& report) {
  SolverSettings settings = scene.solver;
  const double step = settings.fixed_step.value_or(0);
  if (const double fall = length(scene.gravity) * step * step / scene.spacing; fall > SUPPORT) {
    report.warnings.push_back(fmt::format(
        "solver.fixed_step gives way to automatic steps, since liquid would fall {:.3g} spacings in it", fall));
    settings.fixed_step.reset();
  }
  return settings;
}

// The ranks get even shares, so the one with the least memory decides.
std::uint64_t most_in_memory(const DeviceInfo& device, TreeBuilder builder, Ranks& ranks) {
  const std::uint64_t on_device =
      device_bytes_per_particle(builder) - (device.kind == Backend::cuda ? NARROW_SAVING : 0);
  std::uint64_t on_host = HOST_BYTES_PER_PARTICLE;
  if (device.kind == Backend::cpu) on_host += on_device;
  if (builder == TreeBuilder::host) on_host += tree::HostBuilder::HOST_BYTES_PER_PARTICLE;
  const std::uint64_t own =
      std::min({device.kind == Backend::d3d11 ? MAX_D3D11_PARTICLES : MAX_PARTICLES, device.memory_bytes / on_device,
                host_memory_bytes() / ranks.count_on_host() / on_host});
  return std::ranges::min(ranks.gather(own)) * ranks.count();
}

std::uint64_t most_in_buffer(const DeviceInfo& device) {
  if (!device.buffer_limit_bytes) return UINT64_MAX;
  return MAX_D3D11_PARTICLES * *device.buffer_limit_bytes / MAX_D3D11_BUFFER_BYTES;
}

void check_lists_fit(const Scene& scene, const fill::Layout& layout, const DeviceInfo& device) {
  std::uint64_t particles = 0;
  for (const auto& points : layout.particles) particles += points.size();
  if (particles <= most_in_buffer(device)) return;
  throw scene::scene_error(
      scene, "spacing",
      fmt::format("gives {} particles, but Direct3D assures a buffer of only {} MiB on {}, which holds the neighbor "
                  "lists of {}; use a larger spacing or another back end",
                  particles, device.buffer_limit_bytes.value_or(0) >> 20U, device.description, most_in_buffer(device)));
}

void check_suits_ranks(const DeviceInfo& device, TreeBuilder builder, const Start& start) {
  Ranks& ranks = *start.ranks;
  const auto refuse_if = [&](bool has_it, std::string_view what, std::string_view remedy) {
    if (ranks.any(has_it)) throw InputError(fmt::format("{} cannot run on several ranks; {}", what, remedy));
  };
  refuse_if(device.kind == Backend::d3d11, "Direct3D", "use the back end cuda or cpu");
  refuse_if(builder == TreeBuilder::host, "the host tree", "use the device tree");
  refuse_if(start.worlds > 0, "a batch", "run it as one process");
  const std::vector<Backend> kinds = ranks.gather(device.kind);
  const auto on_cuda = std::ranges::find(kinds, Backend::cuda);
  const auto on_cpu = std::ranges::find(kinds, Backend::cpu);
  if (on_cuda == kinds.end() || on_cpu == kinds.end()) return;
  throw InputError(fmt::format("rank {} has the back end cuda, but rank {} has cpu; choose one that all ranks have",
                               on_cuda - kinds.begin(), on_cpu - kinds.begin()));
}

}  // namespace

std::uint64_t particle_limit(const DeviceInfo& device, TreeBuilder builder, Ranks& ranks) {
  return std::min(most_in_memory(device, builder, ranks), most_in_buffer(device));
}

uint material_named(const Scene& scene, std::string_view name) {
  std::vector<std::string_view> names;
  for (const Material& material : scene.materials) {
    if (material.name == name) return uint(names.size());
    names.push_back(material.name);
  }
  throw InputError(fmt::format("unknown material \"{}\"{}", name, scene::suggestion(name, names)));
}

Setup set_up(const Scene& given, const DeviceInfo& device, TreeBuilder builder,
             std::span<const std::string> later_materials, const Start& start) {
  Ranks& ranks = *start.ranks;
  if (ranks.are_several()) check_suits_ranks(device, builder, start);
  given.validate();
  if (start.worlds > 0) check_suits_batch(given, start.worlds);
  std::optional<Scene> planar;  // The points of other scenes are not worth a copy.
  const Scene& scene = scene::is_planar(given) ? planar.emplace(fill::extruded(given)) : given;
  const std::vector<uint> used = used_materials(scene, later_materials);
  fill::Layout layout = layout_at_start(scene, most_in_memory(device, builder, ranks), start);
  check_lists_fit(scene, layout, device);
  clear_housings(scene, layout);
  const sph::Units units = units_of(scene, layout, used, start.origin);
  sph::Problem problem{conditions_of(scene, units, used, scene.gravity, scene.materials), units,
                       fill::blaming_units(layout.warnings, [&] {
                         return bodies::Bodies(scene, layout.surfaces, {layout.particles, &ranks});
                       })};
  problem.ranks = &ranks;
  problem.bodies.let_deform(bodies::deforming_meshes(scene, layout.surfaces));
  SceneReport report = report_of(layout, problem.bodies);
  report.warnings.insert(report.warnings.begin(), scene.import_notes.begin(), scene.import_notes.end());
  if (const std::string warning = ranks.of_first(device.warning); !warning.empty())
    report.warnings.insert(report.warnings.begin(), warning);
  if (scene.gravity == Vec3{} && given.gravity != Vec3{}) {
    report.warnings.push_back(scene::scene_warning(scene, "gravity", R"(acts along z, which "dimensions": 2 ignores)"));
  }
  const Coordinates& coordinates = problem.units.coordinates;

  problem.gravity = coordinates.in_spacings(scene.gravity);
  if (scene.acceleration) add_gravity_record(scene, problem);
  for (const Solid& solid : scene.solids) {
    problem.is_turbulent = problem.is_turbulent || (solid.roughness && solid.slip != Slip::free);
    problem.surface_speed = std::max(problem.surface_speed, length(solid.surface_velocity) / scene.spacing);
  }
  problem.settings = settings_of(scene, report);
  problem.diffusivities = diffusivities_of(scene, problem);
  warn_of_stray_openings(scene, layout, report.warnings);
  problem.measures = measures_of(scene, layout, report);
  add_walls(scene, layout, std::max(start.worlds, 1u), problem);
  problem.cavitation_pressure = float(std::max(-ATMOSPHERE / problem.units.pressure(1), -double(FLT_MAX)));
  add_sinks(scene, std::max(start.worlds, 1u), problem, report);
  for (std::size_t index = 0; index < scene.emitters.size(); ++index) {
    sph::Nozzle& nozzle = problem.nozzles.emplace_back(fill::blaming_units(layout.warnings, [&] {
      return nozzle_of(scene, scene.emitters[index], fmt::format("emitters.{}.center", index), problem.solids,
                       coordinates);
    }));
    const uint material = material_named(scene, nozzle.emitter.material);
    nozzle.kind = kind_of(material, nozzle.emitter.tracers, scene, problem);
    nozzle.mass_per_meter =
        scene.materials[material].density * std::pow(scene.spacing, 3) * double(nozzle.layer.size()) / nozzle.pitch;
  }
  add_openings(scene, layout, problem);
  problem.is_lattice =
      std::ranges::none_of(scene.fluids, [](const Fluid& fluid) { return fluid.random || scene::has_points(fluid); });
  problem.particles.columns = sph::column_count(scene::scalar_names(scene).size());
  add_fluids(scene, layout, problem);
  add_absorbers(scene, add_paddles(scene, problem, report.warnings), problem, report.warnings);
  apply_seeds(scene, problem);
  report.memory_bytes = memory_for(scene, problem, report.particles, builder);
  warn_of_poor_fits(scene, problem, report);
  if (start.worlds > 0) repeat_in_worlds(scene, start.worlds, particle_limit(device, builder), problem, report);
  problem.bounds = bounds_of(scene, problem.worlds, coordinates);
  return {std::move(problem), std::move(report), used, start.rules};
}

}  // namespace octosph::setup
