#include "sph/solver.h"

#include <algorithm>
#include <cmath>

#include "sph/passes.h"

namespace octosph {
namespace {

// The divergence-free solve only takes back speed that the other one lent, so it needs no tight tolerance.
constexpr double DIVERGENCE_TOLERANCE = 1e-3;
constexpr int MAX_DIVERGENCE_ROUNDS = 20;

constexpr int ROUNDS_PER_WATCH = 6;

constexpr double SETTLED_DENSITY = 1.002;
constexpr int SETTLING_ROUNDS = 4;
constexpr int MAX_SETTLING_STEPS = 60;

StepControl first_control(const Problem& problem) {
  float speed = 0;
  for (const uint4& velocity : problem.particles[VELOCITIES]) speed = max(speed, length(vector_in(velocity)));
  const double gravity = length(problem.gravity);
  return {problem.settings, gravity > 0 ? gravity : problem.usual_gravity, problem.liquids, speed};
}

}  // namespace

Solver::Solver(Device& device, const Problem& problem, TreeBuilder builder)
    : device_(device),
      space_(problem.space),
      bounds_(problem.bounds),
      settings_(problem.settings),
      control_(first_control(problem)),
      extent_(extent_of(problem.particles[CELLS])),
      tree_(device, builder) {
  for (int records = 0; records < CARRIED_COUNT; ++records) carried_[records].assign(problem.particles[records]);
  for (Buffer<uint4>* scratch : {&trials_, &loads_, &walls_}) scratch->reserve(extent_.count);
  equations_.reserve(extent_.count);
  liquids_.assign(problem.liquids);
  solids_.assign(problem.solids);
  timing_.gravity = problem.gravity;
  timing_.dt = float(control_.dt());
  timing_.share = 1;

  find_neighbors_and_walls(extent_.count);
  const double peak_density = measure_density({}).float_peak(DENSITY_PEAK);
  if (problem.settle) settle(peak_density);
}

StepResult Solver::step(double share) {
  StepResult result;
  if (extent_.count == 0) return result;
  timing_.dt = float(control_.dt());
  timing_.share = float(share);
  const uint stored = extent_.count;

  apply_forces();
  solve_constant_density(result);
  drift(result);
  if (!result.finite) return result;
  find_neighbors_and_walls(stored);
  const Totals totals = solve_divergence_free();

  // In still water the deepest pressure is the root of three times the mean square.
  const double pressure = std::sqrt(3 * mean(totals.sum[SQUARED_PRESSURE_SUM])) / (control_.dt() * control_.dt());
  control_.after_solve(result.iterations, result.density_error);
  control_.after_step({totals.float_peak(CLOSING_SPEED_PEAK), pressure});
  return result;
}

// A lattice cut by a curved wall leaves some particles too close to it. Left to the steps, they would stir the liquid.
void Solver::settle(double peak_density) {
  timing_.settling = 1;
  for (int pass = 0; pass < MAX_SETTLING_STEPS && peak_density > SETTLED_DENSITY; ++pass) {
    apply_forces();
    Rounds rounds;
    for (int round = 0; round < SETTLING_ROUNDS; ++round) {
      relax(rounds.next(1));
      push();
    }
    device_.drop_totals();
    const uint stored = extent_.count;
    StepResult ignored;
    drift(ignored);
    find_neighbors_and_walls(stored);
    peak_density = measure_density({}).float_peak(DENSITY_PEAK);
  }
  timing_.settling = 0;
}

void Solver::apply_forces() {
  device_.run(Forces{space_, timing_, data(PLACES), data(VELOCITIES), data(DETAILS), walls_.data(), equations_.data(),
                     trials_.data(), loads_.data()},
              extent_.count, tree_.lists());
}

// A round measures the error before its own change, so the error that ends the solve is an upper estimate.
void Solver::solve_constant_density(StepResult& result) {
  const int planned = control_.planned_rounds();
  Rounds rounds;
  do {
    relax(rounds.next(result.iterations < planned ? control_.correction() : 1.0f));
    push();
    ++result.iterations;
    // Reading the error makes the host wait, so rounds that must run anyway read it only now and then.
    if (result.iterations < planned && result.iterations % ROUNDS_PER_WATCH != 0) {
      device_.drop_totals();
    } else {
      result.density_error = mean(device_.take_totals().sum[ERROR_SUM]);
      rounds.watch(result.density_error);
    }
  } while (result.iterations < planned ||
           (result.density_error > settings_.tolerance && result.iterations < settings_.max_iterations));
}

void Solver::drift(StepResult& result) {
  device_.run(Drift{space_, timing_, bounds_, solids_.data(), trials_.data(), equations_.data(), data(CELLS),
                    data(PLACES), loads_.data(), walls_.data(), data(VELOCITIES), data(DETAILS)},
              extent_.count);
  carried_[CELLS].swap(loads_);
  carried_[PLACES].swap(walls_);
  const Totals totals = device_.take_totals();
  fastest_ = totals.float_peak(SPEED_PEAK);
  result.finite = fastest_ * timing_.dt < LONGEST_MOVE;
  result.removed = uint(std::lround(totals.sum[REMOVED_SUM]));
  extent_.count -= result.removed;
  if (extent_.count == 0) return;
  const auto cell_at = [&](int slot) { return int3(totals.peak[slot], totals.peak[slot + 1], totals.peak[slot + 2]); };
  extent_.low = -cell_at(LOW_CELL_PEAK);
  extent_.high = cell_at(HIGH_CELL_PEAK);
}

void Solver::find_neighbors_and_walls(uint stored) {
  tree_.build(space_, extent_,
              {stored, carried_[CELLS], carried_[PLACES], std::span(carried_).subspan(PLACES + 1), trials_});
  ++tree_builds_;
  const Lists lists = tree_.lists();
  device_.run(
      TouchWalls{space_, timing_, solids_.data(), liquids_.data(), data(CELLS), data(PLACES), data(VELOCITIES),
                 lists.first_rows, lists.counts, lists.batches, data(DETAILS), walls_.data(), equations_.data()},
      extent_.count);
}

Totals Solver::measure_density(const Round& first_round) {
  device_.run(Density{space_, timing_, first_round, data(PLACES), data(VELOCITIES), walls_.data(), equations_.data(),
                      trials_.data(), loads_.data()},
              extent_.count, tree_.lists());
  if (fastest_ * timing_.dt >= UNSEEN_MOVE) {
    device_.run(LookAhead{space_, timing_, tree_.nodes().data(), data(CELLS), data(PLACES), data(VELOCITIES),
                          equations_.data()},
                extent_.count);
  }
  return device_.take_totals();
}

Totals Solver::solve_divergence_free() {
  Rounds rounds;
  const Totals totals = measure_density(rounds.next(1));
  push();
  double error = mean(totals.sum[ERROR_SUM]);
  const int most_rounds = std::min(MAX_DIVERGENCE_ROUNDS, settings_.max_iterations);
  for (int round = 1; round < most_rounds && error > DIVERGENCE_TOLERANCE; ++round) {
    rounds.watch(error);
    relax(rounds.next(1));
    push();
    error = mean(device_.take_totals().sum[ERROR_SUM]);
  }
  device_.run(Commit{timing_, trials_.data(), equations_.data(), data(PLACES), data(VELOCITIES)}, extent_.count);
  return totals;
}

void Solver::relax(const Round& weights) {
  device_.run(PressureRelax{space_, timing_, weights, trials_.data(), walls_.data(), equations_.data(), loads_.data()},
              extent_.count, tree_.lists());
}

void Solver::push() {
  device_.run(PressurePush{space_, timing_, loads_.data(), walls_.data(), trials_.data()}, extent_.count,
              tree_.lists());
}

std::vector<Sample> Solver::sample(std::span<const Position> positions) {
  sample_positions_.assign(positions);
  samples_.reserve(positions.size());
  device_.run(SamplePoints{space_, sample_positions_.data(), solids_.data(), tree_.nodes().data(), data(CELLS),
                           data(PLACES), data(VELOCITIES), samples_.data()},
              uint(positions.size()));
  return samples_.read(positions.size());
}

Vec3 Solver::force_on(uint solid) {
  device_.run(
      WallForce{space_, timing_, solid, solids_.data(), data(CELLS), data(PLACES), data(VELOCITIES), data(DETAILS)},
      extent_.count);
  const Totals totals = device_.take_totals();
  return Vec3{totals.sum[0], totals.sum[1], totals.sum[2]} / (double(timing_.dt) * timing_.dt);
}

}  // namespace octosph
