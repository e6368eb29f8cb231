#include "octosph/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "backend/process_limits.h"
#include "core/clock.h"
#include "core/parallel.h"
#include "octosph/error.h"
#include "scene/plane.h"
#include "scene/probe_columns.h"
#include "scene/problem.h"
#include "setup/setup.h"
#include "simulation/instability.h"
#include "simulation/orders.h"
#include "simulation/probes.h"
#include "simulation/raw_frame.h"
#include "simulation/saving.h"
#include "simulation/starting.h"
#include "simulation/state.h"

namespace octosph {
namespace {

// A step stretches by up to this share to reach its goal, so that rounding leaves no sliver of a step.
constexpr double STRETCH = 1e-6;

// Each is at most half as long as the last.
constexpr int MOST_RETRIES = 12;

std::vector<uint> measured_solids(const Scene& scene, uint worlds, bool measures_all_named) {
  std::vector<uint> measured;
  for (uint solid = 0; solid < worlds * scene.solids.size(); ++solid) {
    const std::string& name = scene.solids[solid % scene.solids.size()].name;
    const auto watches = [&](const Probe& probe) { return scene::is_load(probe.kind) && probe.solid == name; };
    const bool is_wanted =
        std::ranges::any_of(scene.probes, watches) || std::ranges::count(scene.output.loads, name) > 0;
    if (!name.empty() && (measures_all_named || is_wanted)) measured.push_back(solid);
  }
  return measured;
}

}  // namespace

sph::Solver& solver_of(const Simulation& simulation) { return simulation.state_->solver; }

Simulation start_simulation(const Scene& scene, const BackendOptions& options, const simulation::Choices& choices) {
  setup::Start start = choices.checkpoint != nullptr ? simulation::start_in(*choices.checkpoint) : setup::Start{};
  start.worlds = choices.worlds;
  start.ranks = choices.ranks;
  setup::Setup setup =
      setup::set_up(scene, backend::describe_device(options), options.tree, choices.later_materials, start);
  setup.problem.measured_solids = measured_solids(scene, setup.problem.worlds.count(), choices.measures_all_named);
  // Under a limit, the threads' stacks might not fit.
  setup.problem.particles.threads = backend::has_process_limit() ? 1 : thread_count(options.threads);
  return Simulation(std::make_unique<Simulation::State>(scene, std::move(setup), options));
}

SceneReport simulation::check_on(Ranks& ranks, const Scene& scene, const BackendOptions& options) {
  return setup::set_up(scene, backend::describe_device(options), options.tree, {}, {.ranks = &ranks}).report;
}

SceneReport check(const Scene& scene, const BackendOptions& options) {
  return simulation::check_on(Ranks::alone(), scene, options);
}

Simulation::Simulation(const Scene& scene, const BackendOptions& options) : Simulation(scene, options, {}) {}
Simulation::Simulation(const Scene& scene, const BackendOptions& options, std::span<const std::string> later_materials)
    : Simulation(start_simulation(scene, options, {.later_materials = later_materials, .measures_all_named = true})) {}
Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

double Simulation::next_time(double until) const {
  const double dt = state_->solver.next_step(time());
  if (until - time() > dt * (1 + STRETCH)) return time() + dt;
  return until > time() ? until : time();
}

void Simulation::step(double until) {
  state_->solver.loads().restart();
  if (until > time()) take_step(until);
}

void Simulation::take_step(double until) {
  State& state = *state_;
  state.check_whole();
  sph::Solver& solver = state.solver;
  if (solver.trouble() != sph::Trouble::none) throw simulation::instability(solver, time(), solver.trouble());
  solver.keeper().check_driven_solids(time());
  const auto start = Clock::now();
  Statistics& statistics = state.statistics;
  sph::StepResult result{.is_taken = false};
  for (int retries = 0; !result.is_taken; ++retries) {
    const double end = next_time(until);
    if (retries > MOST_RETRIES) throw simulation::instability(solver, time(), sph::Trouble::blow_up);
    if (!(end > time())) throw simulation::instability(solver, time(), sph::Trouble::collapsed_step);
    const double share = end == until ? std::min((end - time()) / solver.next_step(time()), 1.0) : 1.0;
    state.is_whole = false;
    result = solver.step(time(), end, share, retries > 0);
    if (!result.finite) throw simulation::instability(solver, time(), sph::Trouble::blow_up);
    state.is_whole = true;
    if (result.is_taken) state.time = end;
    statistics.retried_steps += retries == 1 ? 1 : 0;
  }

  ++statistics.steps;
  state.iterations += result.iterations;
  statistics.unconverged_steps += result.missed ? 1 : 0;
  statistics.max_density_error = std::max(statistics.max_density_error, result.density_error);
  statistics.solver_seconds += seconds_since(start);
}

void Simulation::advance(double seconds, const std::function<void()>& after_each_step) {
  if (!std::isfinite(seconds) || seconds < 0) {
    throw InputError(fmt::format("cannot advance by {} s: the time must be finite and not negative", seconds));
  }
  const double until = time() + seconds;
  state_->solver.loads().restart();
  while (time() < until) {
    take_step(until);
    if (after_each_step) after_each_step();
  }
}

double Simulation::time() const { return state_->time; }

Frame Simulation::frame() const {
  simulation::RawFrame raw;
  raw.take(*this);
  Frame frame;
  raw.convert_into(frame);
  return frame;
}

DeviceArray Simulation::device_array(ParticleField field) const { return state_->exchange.read(field); }

std::uint32_t Simulation::add_liquid(const VectorsView& positions, const VectorsView& velocities,
                                     std::string_view material) {
  state_->check_no_batch("add liquid to");
  return state_->exchange.add(positions, velocities, material);
}

void Simulation::remove_liquid(const MaskView& chosen) { state_->exchange.remove(chosen); }
void Simulation::set_positions(const VectorsView& positions) { state_->exchange.set_positions(positions); }
void Simulation::set_velocities(const VectorsView& velocities) { state_->exchange.set_velocities(velocities); }

void Simulation::set_accelerations(const VectorsView& accelerations) {
  state_->exchange.set_accelerations(accelerations);
}
void Simulation::clear_accelerations() { state_->solver.particles().clear_accelerations(); }
std::optional<std::vector<Vec3>> Simulation::accelerations() const { return state_->exchange.accelerations(); }

Vec3 Simulation::gravity() const { return state_->conditions.gravity(); }
Material Simulation::material(std::string_view name) const { return state_->conditions.material(name); }

void Simulation::set_gravity(Vec3 gravity) {
  state_->check_whole();
  state_->conditions.set_gravity(state_->in_scene(gravity));
}

void Simulation::set_material(std::string_view name, const MaterialChange& change) {
  state_->check_whole();
  state_->conditions.set_material(name, change);
}

SolidVelocity Simulation::velocity(std::string_view solid) const {
  const sph::Twist& twist = state_->solver.bodies()[simulation::solid_named(scene(), solid)].twist;
  return {twist.linear, twist.angular};
}

void Simulation::set_velocity(std::string_view solid, Vec3 linear, Vec3 angular) {
  state_->check_whole();
  simulation::set_solid_velocity(*this, solid, std::array{SolidVelocity{linear, angular}});
}

Pose Simulation::pose(std::string_view solid) const {
  return state_->solver.bodies()[simulation::solid_named(scene(), solid)].pose;
}

void Simulation::drive(std::string_view solid, const Pose& pose, double seconds) {
  simulation::drive_solid(*this, solid, {&pose, 1}, seconds);
}

std::vector<Vec3> Simulation::vertices(std::string_view solid) const {
  return state_->deforming_mesh(solid).surface().vertices;
}

void Simulation::set_vertices(std::string_view solid, std::span<const Vec3> vertices, double seconds) {
  bodies::DeformingMesh& mesh = state_->deforming_mesh(solid);
  const auto refuse = [&](std::string_view cause) {
    throw InputError(fmt::format(R"(cannot set the vertices of "{}": {})", solid, cause));
  };
  if (const std::size_t count = mesh.surface().vertices.size(); vertices.size() != count)
    refuse(fmt::format("they must have a row for each of the {} in its file, not {}", count, vertices.size()));
  for (std::size_t row = 0; row < vertices.size(); ++row) {
    if (!state_->solver.units().coordinates.holds(vertices[row]))
      refuse(fmt::format("row {} must be finite, and within two billion spacings of the first liquid", row));
  }
  if (!std::isfinite(seconds) || !(time() + seconds > time()))
    refuse(fmt::format("the time must be finite and positive, not {} s", seconds));
  mesh.drive(vertices, time(), time() + seconds);
}

Vec3 Simulation::force_on(std::string_view solid) const {
  return state_->solver.loads().mean(state_->measured_solid(solid)).force;
}

Vec3 Simulation::torque_on(std::string_view solid) const {
  return state_->solver.loads().mean(state_->measured_solid(solid)).torque;
}

void Simulation::apply_force(std::string_view solid, Vec3 force, Vec3 torque) {
  simulation::load_solid(*this, solid, {&force, 1}, {&torque, 1});
}

void Simulation::push(Vec3 center, double radius, Vec3 velocity) {
  if (!std::isfinite(length(center)) || !state_->solver.units().coordinates.holds(center)) {
    throw InputError("cannot push the liquid: the center must be within two billion spacings");
  }
  if (!std::isfinite(radius) || radius <= 0) {
    throw InputError(fmt::format("cannot push the liquid within {} m: the radius must be finite and positive", radius));
  }
  if (!std::isfinite(length(velocity))) throw InputError("cannot push the liquid: the velocity must be finite");
  state_->solver.push_liquid(state_->in_scene(center), radius, state_->in_scene(velocity));
}

std::vector<std::string> Simulation::probe_columns() const { return simulation::probe_columns_of(state_->scene); }

std::vector<double> Simulation::probe_values() const { return simulation::read_probes(state_->scene, state_->solver); }

Statistics Simulation::statistics() const {
  const State& state = *state_;
  const sph::Particles& particles = state.solver.particles();
  Statistics statistics = state.statistics;
  statistics.particles = particles.total();
  statistics.particles_emitted = particles.ids() - state.report.particles;
  statistics.particles_removed = particles.ids() - statistics.particles;
  statistics.mean_iterations = double(state.iterations) / double(std::max<std::uint64_t>(statistics.steps, 1));
  statistics.peak_memory_bytes = std::max(statistics.peak_memory_bytes, state.device->peak_bytes());
  statistics.tree_nodes = particles.tree().node_count();
  statistics.tree_builds = particles.tree_builds;
  statistics.sealed = state.solver.is_sealed();
  return statistics;
}

std::vector<StageTime> Simulation::profile() const { return state_->device->profile(); }

const SceneReport& Simulation::report() const { return state_->report; }
const Scene& Simulation::scene() const { return state_->given(); }
DeviceInfo Simulation::device() const { return state_->device->info(); }

}  // namespace octosph
