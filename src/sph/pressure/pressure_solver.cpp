#include "sph/pressure/pressure_solver.h"

#include "sph/pressure/accelerate.h"
#include "sph/pressure/add_forces.h"
#include "sph/pressure/apply_stresses.h"
#include "sph/pressure/assemble_rows.h"
#include "sph/pressure/begin_solve.h"
#include "sph/pressure/cavitate.h"
#include "sph/pressure/conclude.h"
#include "sph/pressure/find_stresses.h"
#include "sph/pressure/measure_compression.h"
#include "sph/pressure/sum_momentum.h"
#include "sph/pressure/sum_shifts.h"

namespace octosph::sph {
namespace {

constexpr std::size_t MOST_POINTS_ON_A_BODY = 4'000'000;

// A body is a piston if a compartment presses on this share of its area from one side, and it can give way to that.
constexpr double PISTON_AREA = 0.03;
constexpr double LEAST_YIELDING = 1e-6;

std::vector<uint> free_solids(std::span<const Body> bodies) {
  std::vector<uint> solids;
  for (uint solid = 0; solid < bodies.size(); ++solid) {
    if (bodies[solid].is_free()) solids.push_back(solid);
  }
  return solids;
}

Vec3 summed_vector(const Totals& totals, int slot = 0) {
  return {totals.sum[slot], totals.sum[slot + 1], totals.sum[slot + 2]};
}

Vec3 force_in(const Totals& totals, const Step& step, int slot = 0) {
  return summed_vector(totals, slot) / (double(step.dt) * step.dt);
}

}  // namespace

PressureSolver::PressureSolver(Particles& particles, Boundary& boundary, ImplicitViscosity& viscosity,
                               Compartments& compartments, WorldSums& sums, const SolverSettings& settings,
                               const SurfacePoints& surface_points)
    : particles_(particles),
      boundary_(boundary),
      viscosity_(viscosity),
      compartments_(compartments),
      sums_(sums),
      poisson_(particles, boundary, compartments, settings, sums.worlds().count()),
      on_free_(particles, boundary, free_solids(boundary.solids.bodies()), surface_points, MOST_POINTS_ON_A_BODY) {
  additions_.reserve(1);  // A buffer that a pass may write has to exist.
}

std::vector<Twist> PressureSolver::surface_corrections(const Step& step) {
  if (!boundary_.touches_free()) return {};
  const Local* pressures = particles_.of(LOCALS);
  const ContactForce covered{.kind = COVERED_FORCE, .pressures = pressures, .gravity = step.gravity};
  return on_free_.corrections(pressures, step.gravity, compartments_.hold_all(), boundary_.coupled_reactions(covered));
}

bool PressureSolver::is_incremental(const Step& step) const {
  return step.phase == RUNNING && (boundary_.is_viscosity_implicit || step.tension > 0);
}

PressureSolution PressureSolver::solve(const Step& step, Scratch<Force> forces) {
  PressureSolution solution{.pressures = last_pressures(),
                            .imbalances = std::vector<Imbalance>(sums_.worlds().count())};
  Scratch<Velocity> starts;
  if (forces.data() != nullptr || is_incremental(step)) starts = with_forces(step, forces.data());

  // The residuals are those of the last pressure, so the bodies have to feel it too.
  push_bodies(step, solution.pressures.data(), step.dt);
  if (is_incremental(step))
    apply_last_pressure(step, solution, starts, std::move(forces));
  else
    forces.release();
  assemble(step, solution, starts.data() != nullptr ? starts.data() : particles_.of(VELOCITIES));
  starts.release();
  push_bodies(step, solution.pressures.data(), -step.dt);

  solve_rows(step, solution);
  apply_pressure(step, solution);
  push_bodies(step, solution.pressures.data(), step.dt);
  return solution;
}

Scratch<Local> PressureSolver::last_pressures() {
  Scratch<Local> pressures = particles_.borrow<Local>();
  particles_.run(BeginSolve{.pressures = pressures.data()});
  return pressures;
}

Scratch<Velocity> PressureSolver::with_forces(const Step& step, const Force* forces) {
  Scratch<Velocity> velocities = particles_.borrow<Velocity>();
  particles_.run(AddForces{
      .dt = step.dt, .has_forces = uint(forces != nullptr), .forces = forces, .predictions = velocities.data()});
  return velocities;
}

// The viscous solve sees gravity and the last pressure, so that a steady flow does not depend on the time step. They
// are then taken back, and the step goes on as any other.
void PressureSolver::apply_last_pressure(const Step& step, PressureSolution& solution, Scratch<Velocity>& starts,
                                         Scratch<Force> forces) {
  solution.predictions = with_forces(step, forces.data());
  forces.release();
  accelerate(step, solution, step.dt);
  Scratch<Stress> stresses = particles_.borrow<Stress>();
  particles_.run(FindStresses{.step = step, .stresses = stresses.data()});
  boundary_.run(ApplyStresses{.step = step,
                              .ids_each = sums_.worlds().ids_each,
                              .starts = starts.data(),
                              .stresses = stresses.data(),
                              .predictions = solution.predictions.data(),
                              .terms = sums_.terms()});
  auto imbalance = solution.imbalances.begin();
  for (const Totals& totals : sums_.take_totals()) (imbalance++)->defect = force_in(totals, step);
  stresses.release();
  starts.release();

  apply_viscosity(step, solution);
  for (Buffer<float>* buffer : {&rates_, &additions_}) buffer->reserve(particles_.capacity());
  boundary_.run(MeasureCompression{.step = step,
                                   .predictions = solution.predictions.data(),
                                   .rates = rates_.data(),
                                   .additions = additions_.data()});
  viscosity_.limit_additions(rates_.data(), additions_.data());
  accelerate(step, solution, -step.dt);
  starts = std::move(solution.predictions);
}

// The solve keeps momentum only to its tolerance. Where no wall could have taken the rest, it is a defect.
void PressureSolver::apply_viscosity(const Step& step, PressureSolution& solution) {
  if (!boundary_.is_viscosity_implicit) return;
  const auto momentum = [&] {
    particles_.run(SumMomentum{.dt = step.dt, .predictions = solution.predictions.data()});
    return particles_.take_totals();
  };
  const Totals before = momentum();
  solution.viscosity_converged = viscosity_.solve(step, solution.predictions.data());
  if (before.maximum[0] <= 0 && !sums_.worlds().is_batch())
    solution.imbalances[0].defect += force_in(momentum(), step) - force_in(before, step);
}

void PressureSolver::assemble(const Step& step, PressureSolution& solution, const Velocity* starts) {
  rows_.reserve(particles_.capacity());
  solution.predictions = particles_.borrow<Velocity>();
  boundary_.run(AssembleRows{.step = step,
                             .is_incremental = uint(is_incremental(step)),
                             .pressures = solution.pressures.data(),
                             .starts = starts,
                             .rates = rates_.data(),
                             .rows = rows_.data(),
                             .predictions = solution.predictions.data()});
}

void PressureSolver::solve_rows(const Step& step, PressureSolution& solution) {
  std::vector<uint> closed;
  compartments_.forget_stretching();
  for (uint number = 1; number <= compartments_.count(); ++number) {
    if (step.phase == RUNNING && has_piston(number)) continue;
    compartments_.center_residuals(number, step.dt, rows_.data(), additions_.data(), is_incremental(step));
    closed.push_back(number);
  }
  solution.convergence = poisson_.solve(step, solution.pressures.data(), rows_.data(), closed);
  for (const uint number : closed) compartments_.center_pressures(number, step.dt, solution.pressures.data());
  if (step.phase != RELAXING && (!closed.empty() || -solution.convergence.deepest_suction < step.cavitation_pressure))
    particles_.run(Cavitate{.cavitation_pressure = step.cavitation_pressure, .pressures = solution.pressures.data()});
}

// A piston lets the volume change, and sets the level of the pressure.
bool PressureSolver::has_piston(uint compartment) {
  if (!boundary_.touches_free()) return false;
  const Scratch<Local> pressures = particles_.borrow<Local>();
  compartments_.press_alone(compartment, pressures.data());
  // A light body's points leave out agitated liquid, and it would then seem to be pressed from one side.
  if (blank_states_.capacity() == 0) blank_states_.assign(std::vector<BodyState>(boundary_.solids.uploaded().size()));
  const std::vector<Twist> loads = on_free_.integrals(pressures.data(), {}, true, blank_states_.data());
  for (uint solid = 0; solid < loads.size(); ++solid) {
    const Twist area{loads[solid].linear, {}};
    if (length(area.linear) > PISTON_AREA * on_free_.area_of(solid) &&
        dot(area, response_of(boundary_.solids.uploaded()[solid]) * area) > LEAST_YIELDING)
      return true;
  }
  return false;
}

void PressureSolver::apply_pressure(const Step& step, PressureSolution& solution) {
  auto imbalance = solution.imbalances.begin();
  for (const Totals& totals : accelerate(step, solution, step.dt)) {
    *imbalance = {.defect = imbalance->defect + force_in(totals, step),
                  .wall_sizes = force_in(totals, step, WALL_SIZES_SUM),
                  .push = totals.sum[PUSH_SUM] / (double(step.dt) * step.dt),
                  .has_cavity = totals.sum[VAPOR_SUM] > 0};
    ++imbalance;
    solution.longest_push = totals.float_maximum(0);
    solution.top_speed = totals.float_maximum(1);
  }
  if (!boundary_.touches_free()) return;
  const std::vector<Twist> sizes =
      boundary_.coupled_reactions({.kind = ALL_SIZES, .pressures = solution.pressures.data()});
  for (const uint solid : free_solids(boundary_.solids.bodies()))
    solution.imbalances[world_of(solid)].wall_sizes += -1.0 * sizes[solid].linear;
}

std::size_t PressureSolver::world_of(std::size_t solid) const {
  return sums_.worlds().is_batch() ? solid * sums_.worlds().count() / boundary_.solids.bodies().size() : 0;
}

void PressureSolver::add_to_defects(std::span<const Twist> corrections, std::span<Imbalance> imbalances) const {
  for (std::size_t solid = 0; solid < corrections.size(); ++solid)
    imbalances[world_of(solid)].defect += corrections[solid].linear;
}

std::vector<Totals> PressureSolver::accelerate(const Step& step, PressureSolution& solution, float seconds) {
  static_assert(sizeof(Shift) == sizeof(Row));
  rows_.reserve(particles_.capacity());
  auto* shifts = reinterpret_cast<Shift*>(rows_.data());
  solution.shifts = shifts;
  boundary_.run(Accelerate{.step = step,
                           .seconds = seconds,
                           .ids_each = sums_.worlds().ids_each,
                           .pressures = solution.pressures.data(),
                           .predictions = solution.predictions.data(),
                           .shifts = shifts,
                           .terms = sums_.terms()});
  return sums_.take_totals();
}

void PressureSolver::push_bodies(const Step& step, const Local* pressures, double seconds) {
  if (step.phase != RUNNING) return;
  boundary_.push_bodies({.kind = WHOLE_FORCE, .pressures = pressures, .gravity = step.gravity}, seconds);
}

// Shifts must not move the center of liquid that touches no wall.
Vec3 PressureSolver::mean_shift_in_flight(const PressureSolution& solution) {
  if (sums_.worlds().is_batch() || length(solution.imbalances[0].wall_sizes) > 0 || particles_.total() == 0) return {};
  particles_.run(SumShifts{.shifts = solution.shifts});
  const Totals totals = particles_.take_totals();

  return totals.maximum[0] > 0 ? Vec3{} : summed_vector(totals) / totals.sum[3];
}

void PressureSolver::accept(const Step& step, PressureSolution& solution) {
  solution.mean_shift = float3_of(mean_shift_in_flight(solution));
  std::vector<Force> balances(solution.imbalances.size());
  for (std::size_t world = 0; world < balances.size(); ++world)
    balances[world].value = float3_of(double(step.dt) * liquid_correction(solution.imbalances[world]));
  if (sums_.worlds().is_batch()) balances_.assign(balances);
  particles_.run(Conclude{.balance = balances[0].value,
                          .has_additions = uint(is_incremental(step)),
                          .cavitation_pressure = step.cavitation_pressure,
                          .ids_each = sums_.worlds().ids_each,
                          .balances = balances_.data(),
                          .pressures = solution.pressures.data(),
                          .additions = additions_.data(),
                          .shifts = solution.shifts,
                          .predictions = solution.predictions.data()});
}

std::vector<Imbalance> PressureSolver::standing_imbalances(const Step& step) {
  PressureSolution solution{.pressures = last_pressures(),
                            .predictions = with_forces(step, nullptr),
                            .imbalances = std::vector<Imbalance>(sums_.worlds().count())};
  apply_pressure(step, solution);
  return std::move(solution.imbalances);
}

}  // namespace octosph::sph
