#include "octosph/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "backend/backends.h"
#include "backend/process_limits.h"
#include "core/clock.h"
#include "core/digest.h"
#include "core/input_file.h"
#include "core/parallel.h"
#include "fill/planar_scene.h"
#include "formats/scene_files.h"
#include "octosph/error.h"
#include "scene/identity.h"
#include "scene/plane.h"
#include "scene/probe_columns.h"
#include "scene/problem.h"
#include "setup/setup.h"
#include "simulation/exchange.h"
#include "simulation/instability.h"
#include "simulation/probes.h"
#include "simulation/snapshot.h"
#include "simulation/starting.h"

namespace octosph {
namespace {

// A step stretches by up to this share to reach its goal, so that rounding leaves no sliver of a step.
constexpr double STRETCH = 1e-6;

// Each is at most half as long as the last.
constexpr int MOST_RETRIES = 12;

constexpr std::string_view MATERIALS_SECTION = "materials";
constexpr std::string_view ORIGIN_SECTION = "units.origin";
constexpr std::string_view RULES_SECTION = "fill.rules";

bool is_finite(const Pose& pose) { return std::isfinite(length(pose.position) + length(pose.orientation)); }

std::vector<uint> measured_solids(const Scene& scene, bool measures_all_named) {
  std::vector<uint> measured;
  for (uint solid = 0; solid < scene.solids.size(); ++solid) {
    const std::string& name = scene.solids[solid].name;
    const auto watches = [&](const Probe& probe) { return scene::is_load(probe.kind) && probe.solid == name; };
    const bool is_wanted =
        std::ranges::any_of(scene.probes, watches) || std::ranges::count(scene.output.loads, name) > 0;
    if (!name.empty() && (measures_all_named || is_wanted)) measured.push_back(solid);
  }
  return measured;
}

setup::Start start_in(const checkpoint::Checkpoint& checkpoint) {
  checkpoint::Archive archive = checkpoint::Archive::restoring_from(checkpoint);
  int rules = int(fill::Rules::first_release);
  archive.optional()(RULES_SECTION, rules);
  archive.require(rules >= 0 && rules <= int(fill::Rules::current), RULES_SECTION);
  Vec3 origin;
  archive(ORIGIN_SECTION, origin);
  return {fill::Rules(rules), origin};
}

}  // namespace

struct Simulation::State {
  State(Scene source, setup::Setup setup, const BackendOptions& options)
      : given_planar(scene::is_planar(source) ? std::optional(source) : std::nullopt),
        scene(fill::extruded(std::move(source))),
        file_digests(formats::digests_of_files(scene)),
        ready_materials(std::move(setup.ready_materials)),
        rules(setup.rules),
        report(std::move(setup.report)),
        device(backend::open_device(options)),
        solver(*device, std::move(setup.problem), options.tree),
        exchange(solver, scene, options) {
    if (options.profile) device->start_profile();
  }

  void check_whole() const {
    if (!is_whole) throw Error("a step of this simulation failed half way; load a checkpoint, or start again");
  }

  [[nodiscard]] uint measured_solid(std::string_view name) const {
    const uint solid = simulation::solid_named(scene, name);
    if (!solver.measures(solid)) throw InputError(fmt::format(R"(a run needs a probe to know the load on "{}")", name));
    return solid;
  }

  void serialize_motion(checkpoint::Archive& archive) {
    archive("time", time);
    archive.require(time >= 0 && std::isfinite(time), "time");
    solver.serialize(archive);
  }

  void serialize_statistics(checkpoint::Archive& archive) {
    statistics.peak_memory_bytes = std::max(statistics.peak_memory_bytes, device->peak_bytes());
    archive("statistics.peak_memory_bytes", statistics.peak_memory_bytes);
    archive("statistics.steps", statistics.steps);
    archive("statistics.unconverged_steps", statistics.unconverged_steps);
    archive("statistics.retried_steps", statistics.retried_steps);
    archive("statistics.solver_seconds", statistics.solver_seconds);
    archive("statistics.max_density_error", statistics.max_density_error);
    archive("statistics.iterations", iterations);
    archive("statistics.tree_builds", solver.particles().tree_builds);
  }

  // The records mean nothing without them.
  void serialize_units(checkpoint::Archive& archive) const {
    const sph::Units& units = solver.units();
    const Vec3 origin = units.coordinates.metres({});
    Vec3 saved_origin = origin;
    Vec3 cell_size = units.coordinates.metres({{1, 1, 1}, {}}) - origin;
    double density = units.density;
    archive(ORIGIN_SECTION, saved_origin);
    archive("units.cell_size", cell_size);
    archive("units.density", density);
    archive.require(length(saved_origin - origin) < 1e-3 * units.spacing(), ORIGIN_SECTION);
    archive.require(density == units.density, "units.density");
  }

  [[nodiscard]] const Scene& given() const { return given_planar ? *given_planar : scene; }
  [[nodiscard]] Vec3 in_scene(Vec3 vector) const { return given_planar ? scene::in_plane(vector) : vector; }

  std::optional<Scene> given_planar;
  Scene scene;                      ///< As it is solved.
  scene::FileDigests file_digests;  ///< Of the scene's files as they were when they were read.
  std::string identity;             ///< Found at the first save, since many points take long.
  std::vector<uint> ready_materials;
  fill::Rules rules;
  SceneReport report;
  std::unique_ptr<Device> device;
  sph::Solver solver;
  simulation::Exchange exchange;
  double time = 0;
  std::uint64_t iterations = 0;
  Statistics statistics;
  bool is_whole = true;
};

sph::Solver& solver_of(const Simulation& simulation) { return simulation.state_->solver; }

void serialize(const Simulation& simulation, checkpoint::Archive& archive) {
  Simulation::State& state = *simulation.state_;
  state.check_whole();
  if (!archive.restores()) {
    simulation::check_finite(state.solver, state.time);
    if (state.identity.empty()) state.identity = scene::identity_of(state.given(), state.file_digests);
    archive.text(scene::IDENTITY_SECTION, state.identity);
    archive.records(MATERIALS_SECTION, state.ready_materials);
    int rules = int(state.rules);
    archive(RULES_SECTION, rules);
  }
  state.serialize_units(archive);
  state.serialize_motion(archive);
  state.solver.serialize_loads(archive);
  state.serialize_statistics(archive);
}

Simulation start_simulation(const Scene& scene, const BackendOptions& options, const simulation::Choices& choices) {
  setup::Setup setup = setup::set_up(scene, backend::describe_device(options), options.tree, choices.later_materials,
                                     choices.checkpoint != nullptr ? start_in(*choices.checkpoint) : setup::Start{});
  setup.problem.measured_solids = measured_solids(scene, choices.measures_all_named);
  // Under a limit, the threads' stacks might not fit.
  setup.problem.particles.threads = backend::has_process_limit() ? 1 : thread_count(options.threads);
  return Simulation(std::make_unique<Simulation::State>(scene, std::move(setup), options));
}

SceneReport check(const Scene& scene, const BackendOptions& options) {
  return setup::set_up(scene, backend::describe_device(options), options.tree).report;
}

Simulation::Simulation(const Scene& scene, const BackendOptions& options) : Simulation(scene, options, {}) {}
Simulation::Simulation(const Scene& scene, const BackendOptions& options, std::span<const std::string> later_materials)
    : Simulation(start_simulation(scene, options, {.later_materials = later_materials, .measures_all_named = true})) {}
Simulation::Simulation(std::unique_ptr<State> state) : state_(std::move(state)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

void Simulation::save(const std::filesystem::path& file) const {
  checkpoint::Checkpoint checkpoint;
  checkpoint::Archive archive = checkpoint::Archive::saving_to(checkpoint);
  serialize(*this, archive);
  checkpoint::write_checkpoint(file, checkpoint);
}

Simulation Simulation::load(const std::filesystem::path& file, const Scene& scene, const BackendOptions& options) {
  scene.validate();
  const std::string identity = scene::identity_of(scene, formats::digests_of_files(scene));
  const checkpoint::Checkpoint checkpoint = checkpoint::read_checkpoint(file);
  checkpoint::Archive archive = checkpoint::Archive::restoring_from(checkpoint);
  std::vector<std::string> materials;
  concerning(file, [&] {
    scene::check_same_scene(checkpoint, identity, scene::Compared::motion);
    std::vector<uint> ready;
    archive.records(MATERIALS_SECTION, ready);
    for (const uint index : ready) {
      archive.require(index < scene.materials.size(), MATERIALS_SECTION);
      materials.push_back(scene.materials[index].name);
    }
  });
  Simulation simulation = start_simulation(
      scene, options, {.later_materials = materials, .measures_all_named = true, .checkpoint = &checkpoint});
  concerning(file, [&] { serialize(simulation, archive); });
  return simulation;
}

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
  simulation::Snapshot snapshot;
  snapshot.take(*this);
  Frame frame;
  snapshot.convert_into(frame);
  return frame;
}

DeviceArray Simulation::device_array(ParticleField field) const { return state_->exchange.read(field); }

std::uint32_t Simulation::add_liquid(const VectorsView& positions, const VectorsView& velocities,
                                     std::string_view material) {
  return state_->exchange.add(positions, velocities, material);
}

void Simulation::remove_liquid(const MaskView& chosen) { state_->exchange.remove(chosen); }
void Simulation::set_positions(const VectorsView& positions) { state_->exchange.set_positions(positions); }
void Simulation::set_velocities(const VectorsView& velocities) { state_->exchange.set_velocities(velocities); }

Pose Simulation::pose(std::string_view solid) const {
  return state_->solver.bodies()[simulation::solid_named(scene(), solid)].pose;
}

void Simulation::drive(std::string_view solid, const Pose& pose, double seconds) {
  const uint index = simulation::solid_named(scene(), solid);
  if (!is_finite(pose) || !(length(pose.orientation) > 0) || !state_->solver.units().coordinates.holds(pose.position)) {
    throw InputError(fmt::format(
        R"(cannot drive "{}": its position must be within two billion spacings, and its orientation finite and not zero)",
        solid));
  }
  if (!std::isfinite(seconds) || !(time() + seconds > time())) {
    throw InputError(fmt::format(R"(cannot drive "{}" in {} s: the time must be finite and positive)", solid, seconds));
  }
  Quaternion turn = pose.orientation;
  if (state_->given_planar) {
    if (!scene::stays_in_plane(turn))
      throw InputError(fmt::format(R"(cannot drive "{}": it {})", solid, scene::TURN_OUT_OF_PLANE));
    turn.x = turn.y = 0;
  }
  state_->solver.drive(index, {state_->in_scene(pose.position), normalized(turn)}, time(), time() + seconds);
}

Vec3 Simulation::force_on(std::string_view solid) const {
  return state_->solver.loads().mean(state_->measured_solid(solid)).force;
}

Vec3 Simulation::torque_on(std::string_view solid) const {
  return state_->solver.loads().mean(state_->measured_solid(solid)).torque;
}

void Simulation::apply_force(std::string_view solid, Vec3 force, Vec3 torque) {
  const uint index = simulation::solid_named(scene(), solid);
  if (!state_->solver.bodies()[index].is_free()) {
    throw InputError(fmt::format(R"(cannot apply a force to "{}": it is fixed or driven, and not a free body)", solid));
  }
  if (!(length(force) + length(torque) <= scene::LARGEST_NUMBER)) {
    throw InputError(
        fmt::format(R"(cannot apply a force to "{}": the force and the torque must be at most {:g} in size)", solid,
                    scene::LARGEST_NUMBER));
  }
  state_->solver.apply_load(index, scene().slab() * sph::Twist{force, torque});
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

std::string Simulation::state_hash() const {
  checkpoint::Checkpoint checkpoint;
  checkpoint::Archive archive = checkpoint::Archive::digesting_to(checkpoint);
  state_->serialize_motion(archive);
  Digest digest;
  for (const auto& section : checkpoint) digest.add(section.second);
  return digest.text();
}

Statistics Simulation::statistics() const {
  const State& state = *state_;
  const sph::Particles& particles = state.solver.particles();
  Statistics statistics = state.statistics;
  statistics.particles = particles.count();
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
