#include "octosph/simulation.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>

#include "backend/backends.h"
#include "octosph/error.h"
#include "simulation/exchange.h"
#include "simulation/probes.h"
#include "simulation/setup.h"
#include "simulation/snapshot.h"

namespace octosph {
namespace {

// A step stretches by up to this share to reach its goal, so that rounding leaves no sliver of a step.
constexpr double STRETCH = 1e-6;

bool is_finite(const Pose& pose) { return std::isfinite(length(pose.position) + length(pose.orientation)); }

class Digest {
 public:
  void add(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9e3779b97f4a7c15u;
    state_ ^= state_ >> 29;
  }

  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", state_); }

 private:
  std::uint64_t state_ = 1;
};

}  // namespace

struct Simulation::State {
  State(Scene source, Setup setup, const BackendOptions& options)
      : scene(std::move(source)),
        units(setup.problem.units),
        report(std::move(setup.report)),
        device(open_device(options)),
        exchange(*device, scene, setup.problem.liquids, options),
        solver(*device, std::move(setup.problem), options.tree) {
    if (options.profile) device->start_profile();
  }

  Scene scene;
  Units units;
  SceneReport report;
  std::unique_ptr<Device> device;
  Exchange exchange;
  Solver solver;
  double time = 0;
  std::uint64_t iterations = 0;
  Statistics statistics;
};

const Solver& solver_of(const Simulation& simulation) { return simulation.state_->solver; }

SceneReport check(const Scene& scene, const BackendOptions& options) {
  return set_up(scene, describe_device(options), options.tree).report;
}

Simulation::Simulation(const Scene& scene, const BackendOptions& options) : Simulation(scene, options, {}) {}
Simulation::Simulation(const Scene& scene, const BackendOptions& options, std::span<const std::string> later_materials)
    : state_(std::make_unique<State>(scene, set_up(scene, describe_device(options), options.tree, later_materials),
                                     options)) {}
Simulation::Simulation(Simulation&&) noexcept = default;
Simulation& Simulation::operator=(Simulation&&) noexcept = default;
Simulation::~Simulation() = default;

double Simulation::next_time(double until) const {
  const double dt = state_->solver.next_step(time());
  if (until - time() > dt * (1 + STRETCH)) return time() + dt;
  return until > time() ? until : time();
}

void Simulation::step(double until) {
  if (!(until > time())) return;
  State& state = *state_;
  const auto start = std::chrono::steady_clock::now();
  const double end = next_time(until);
  const double share = end == until ? std::min((end - time()) / state.solver.next_step(time()), 1.0) : 1.0;
  const StepResult result = state.solver.step(time(), end, share);
  if (!result.finite || !(end > time())) {
    throw Error(fmt::format(
        "the run became unstable at {:.6g} s: the step may be too long (see solver.max_step and solver.fixed_step), or "
        "solids or emitters may press liquid into less room than it needs",
        time()));
  }
  state.time = end;

  Statistics& statistics = state.statistics;
  ++statistics.steps;
  state.iterations += result.iterations;
  statistics.unconverged_steps +=
      result.density_error > state.scene.solver.tolerance || !result.viscosity_converged ? 1 : 0;
  statistics.max_density_error = std::max(statistics.max_density_error, result.density_error);
  statistics.solver_seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void Simulation::advance(double seconds) {
  if (!std::isfinite(seconds) || seconds < 0) {
    throw InputError(fmt::format("cannot advance by {} s: the time must be finite and not negative", seconds));
  }
  const double until = time() + seconds;
  while (time() < until) step(until);
}

double Simulation::time() const { return state_->time; }

Frame Simulation::frame() const {
  Snapshot snapshot;
  snapshot.take(*this);
  Frame frame;
  snapshot.convert_into(frame);
  return frame;
}

DeviceArray Simulation::device_array(ParticleField field) const { return state_->exchange.read(state_->solver, field); }

std::uint32_t Simulation::add_liquid(const VectorsView& positions, const VectorsView& velocities,
                                     std::string_view material) {
  return state_->exchange.add(state_->solver, positions, velocities, material);
}

void Simulation::remove_liquid(const MaskView& chosen) { state_->exchange.remove(state_->solver, chosen); }

void Simulation::set_positions(const VectorsView& positions) {
  state_->exchange.set_positions(state_->solver, positions);
}

void Simulation::set_velocities(const VectorsView& velocities) {
  state_->exchange.set_velocities(state_->solver, velocities);
}

Pose Simulation::pose(std::string_view solid) const {
  return state_->solver.bodies()[solid_named(scene(), solid)].pose;
}

void Simulation::drive(std::string_view solid, const Pose& pose, double seconds) {
  const uint index = solid_named(scene(), solid);
  if (!is_finite(pose) || !(length(pose.orientation) > 0) || !state_->units.coordinates.holds(pose.position)) {
    throw InputError(fmt::format(
        R"(cannot drive "{}": its position must be within two billion spacings, and its orientation finite and not zero)",
        solid));
  }
  if (!std::isfinite(seconds) || !(time() + seconds > time())) {
    throw InputError(fmt::format(R"(cannot drive "{}" in {} s: the time must be finite and positive)", solid, seconds));
  }
  state_->solver.drive(index, {pose.position, normalized(pose.orientation)}, time(), time() + seconds);
}

Vec3 Simulation::force_on(std::string_view solid) const { return state_->solver.force_on(solid_named(scene(), solid)); }

Vec3 Simulation::torque_on(std::string_view solid) const {
  return state_->solver.torque_on(solid_named(scene(), solid), pose(solid).position);
}

void Simulation::push(Vec3 center, double radius, Vec3 velocity) {
  if (!std::isfinite(length(center)) || !state_->units.coordinates.holds(center)) {
    throw InputError("cannot push the liquid: the center must be within two billion spacings");
  }
  if (!std::isfinite(radius) || radius <= 0) {
    throw InputError(fmt::format("cannot push the liquid within {} m: the radius must be finite and positive", radius));
  }
  if (!std::isfinite(length(velocity))) throw InputError("cannot push the liquid: the velocity must be finite");
  state_->solver.push_liquid(center, radius, velocity);
}

std::vector<std::string> Simulation::probe_columns() const { return probe_columns_of(state_->scene); }

std::vector<double> Simulation::probe_values() const {
  return read_probes(state_->scene, state_->units, state_->solver);
}

std::string Simulation::state_hash() const {
  const Solver& solver = state_->solver;
  Digest digest;
  digest.add(std::bit_cast<std::uint64_t>(time()));
  for (const double value : solver.carried_scalars()) digest.add(std::bit_cast<std::uint64_t>(value));
  for (int records = 0; records < CARRIED_COUNT; ++records) {
    for (const uint4& bits : solver.read(Carried(records))) {
      digest.add(std::uint64_t(bits.x) << 32 | bits.y);
      digest.add(std::uint64_t(bits.z) << 32 | bits.w);
    }
  }
  return digest.text();
}

Statistics Simulation::statistics() const {
  const State& state = *state_;
  Statistics statistics = state.statistics;
  statistics.particles = state.solver.extent().count;
  statistics.particles_emitted = state.solver.ids() - state.report.particles;
  statistics.particles_removed = state.solver.ids() - statistics.particles;
  statistics.mean_iterations = double(state.iterations) / double(std::max<std::uint64_t>(statistics.steps, 1));
  statistics.peak_memory_bytes = state.device->peak_bytes();
  statistics.tree_nodes = state.solver.tree_nodes();
  statistics.tree_builds = state.solver.tree_builds();
  statistics.sealed = state.solver.is_sealed();
  return statistics;
}

std::vector<StageTime> Simulation::profile() const { return state_->device->profile(); }

const SceneReport& Simulation::report() const { return state_->report; }
const Scene& Simulation::scene() const { return state_->scene; }
DeviceInfo Simulation::device() const { return state_->device->info(); }

}  // namespace octosph
