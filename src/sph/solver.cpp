#include "sph/solver.h"

#include <algorithm>
#include <climits>
#include <cmath>

#include "sph/passes.h"

namespace octosph {
namespace {

// The divergence-free solve only takes back speed that the other one lent, so it needs no tight tolerance.
constexpr double DIVERGENCE_TOLERANCE = 1e-3;
constexpr int MAX_DIVERGENCE_ROUNDS = 20;

constexpr int ROUNDS_PER_WATCH = 6;

constexpr double SETTLED_DENSITY = 1.002;
constexpr int SETTLING_STEPS = 40;
constexpr int SETTLING_ROUNDS = 10;
constexpr float SETTLING_WARM_START = 0.5f;

constexpr double WEIGHT_LEFT = 0.05;
constexpr int FIRST_WEIGHING_ROUNDS = 8;
constexpr int MAX_WEIGHING_ROUNDS = 512;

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
      tree_(device, builder),
      surface_tension_(device, problem.space, problem.liquids, problem.solids) {
  for (int records = 0; records < CARRIED_COUNT; ++records) carried_[records].assign(problem.particles[records]);
  for (Buffer<uint4>* scratch : {&trials_, &loads_, &walls_, &lacks_}) scratch->reserve(extent_.count);
  equations_.reserve(extent_.count);
  liquids_.assign(problem.liquids);
  solids_.assign(problem.solids);
  timing_.gravity = problem.gravity;
  timing_.dt = float(control_.dt());
  timing_.share = 1;
  timing_.rest_density = 1;

  find_neighbors_and_walls(extent_.count);
  const double peak_density = measure_density({}).float_peak(DENSITY_PEAK);
  survey();
  measure_wetted_areas(problem.solids[0].x);
  if (problem.settle && peak_density > SETTLED_DENSITY * seal_.rest_density) settle();
  take_up_weight();
  // Measuring the density adds to the walls' share of it, so that is found afresh.
  touch_walls();
  const StepLimits limits = limits_in(measure_density({}));
  if (seal_.holds) survey();
  control_.start(limits);
}

StepResult Solver::step(double share) {
  StepResult result;
  if (extent_.count == 0) return result;
  timing_.dt = float(control_.dt());
  timing_.share = float(share);
  timing_.warm_start = control_.effort().warm_start();
  const uint stored = extent_.count;

  solve_constant_density(result,
                         seal_.holds ? most_sealed_rounds(control_.effort().planned_rounds(), stored) : INT_MAX);
  if (seal_.holds && result.density_error > settings_.tolerance && result.iterations < settings_.max_iterations) {
    set_seal(broken(seal_));
    solve_constant_density(result, INT_MAX);
  }
  drift(result);
  if (!result.finite) return result;
  find_neighbors_and_walls(stored);
  const Totals totals = solve_divergence_free();
  const StepLimits limits = limits_in(totals);
  const double gravity = length(timing_.gravity);
  const double size = SUPPORT * (length(to_float3(extent_.high - extent_.low)) + 1);
  if (seal_.holds) survey();
  if (seal_.holds && runs_away(seal_, gravity * size, limits.closing_speed, timing_.dt)) set_seal(broken(seal_));

  control_.effort().after_solve(result.iterations, result.density_error, share,
                                gravity > 0 ? std::min(size, limits.pressure / gravity) : size);
  control_.after_step(limits);
  return result;
}

StepLimits Solver::limits_in(const Totals& totals) const {
  // In still water the deepest pressure is the root of three times the mean square.
  return {totals.float_peak(CLOSING_SPEED_PEAK),
          std::sqrt(3 * mean(totals.sum[SQUARED_PRESSURE_SUM])) / (control_.dt() * control_.dt())};
}

void Solver::survey() {
  const auto least_load = float(seal_.least_load(length(timing_.gravity)));
  device_.run(Survey{timing_, least_load, data(PLACES), data(DETAILS), equations_.data()}, extent_.count);
  set_seal(seal_of(device_.take_totals(), extent_.count, timing_.dt, settings_.tolerance, seal_));
}

void Solver::set_seal(const Seal& seal) {
  seal_ = seal;
  timing_.rest_density = float(seal_.rest_density);
}

// A lattice cut by a curved wall leaves overlaps and gaps, which would stir the liquid if left to the steps. So it
// creeps into place under its weight, with no inertia. Liquid that nothing holds up sinks a tenth of a spacing.
void Solver::settle() {
  timing_.phase = SETTLING;
  timing_.warm_start = SETTLING_WARM_START;
  timing_.dt = float(control_.gentle_step());
  for (int pass = 0; pass < SETTLING_STEPS && extent_.count > 0; ++pass) {
    apply_forces();
    run_rounds(SETTLING_ROUNDS);
    const uint stored = extent_.count;
    StepResult ignored;
    drift(ignored);
    find_neighbors_and_walls(stored);
    measure_density({});
    if (seal_.holds) survey();
  }
  timing_.dt = float(control_.dt());
  timing_.phase = RUNNING;
}

// Liquid that began with no pressure would drop onto it and ring. Each run of rounds reaches twice as deep as the last.
void Solver::take_up_weight() {
  timing_.phase = WEIGHING;
  timing_.warm_start = 0;
  apply_forces();
  const auto error_now = [&] {
    device_.drop_totals();
    relax({});
    return device_.take_totals().sum[ERROR_SUM];
  };
  const double enough = WEIGHT_LEFT * error_now();
  for (int count = FIRST_WEIGHING_ROUNDS; count <= MAX_WEIGHING_ROUNDS && error_now() > enough; count *= 2) {
    run_rounds(count);
  }
  timing_.share = 0;
  commit();
  timing_.share = 1;
  timing_.phase = RUNNING;
}

void Solver::run_rounds(int count) {
  Rounds rounds;
  for (int round = 0; round < count; ++round) {
    relax(rounds.next(1));
    push();
  }
  device_.drop_totals();
}

SurfaceTension::Input Solver::tension_input() const {
  return {extent_.count, seal_.holds,  tree_.lists(),    liquids_.data(), solids_.data(),
          data(CELLS),   data(PLACES), data(VELOCITIES), data(DETAILS),   walls_.data()};
}

void Solver::apply_forces() {
  const uint4* added = timing_.phase == RUNNING ? surface_tension_.forces(tension_input()) : nullptr;
  device_.run(Forces{space_, timing_, uint(added != nullptr), data(PLACES), data(VELOCITIES), data(DETAILS),
                     walls_.data(), lacks_.data(), added, equations_.data(), trials_.data(), loads_.data()},
              extent_.count, tree_.lists());
}

// A round measures the error before its own change, so the error that ends the solve is an upper estimate.
void Solver::solve_constant_density(StepResult& result, int most_rounds) {
  most_rounds = std::min(most_rounds, settings_.max_iterations);
  result.iterations = 0;
  apply_forces();
  const Effort& effort = control_.effort();
  const int planned = effort.planned_rounds();
  Rounds rounds;
  do {
    relax(rounds.next(effort.correction(result.iterations)));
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
           (result.density_error > settings_.tolerance && result.iterations < most_rounds));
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
  touch_walls();
}

void Solver::touch_walls() {
  const Lists lists = tree_.lists();
  device_.run(TouchWalls{space_, timing_, solids_.data(), liquids_.data(), data(CELLS), data(PLACES), data(VELOCITIES),
                         lists.first_rows, lists.counts, lists.batches, data(DETAILS), walls_.data(), equations_.data(),
                         lacks_.data()},
              extent_.count);
}

Totals Solver::measure_density(const Round& first_round) {
  device_.run(Density{space_, timing_, first_round, data(PLACES), data(VELOCITIES), walls_.data(), equations_.data(),
                      trials_.data(), loads_.data(), lacks_.data()},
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
  commit();
  return totals;
}

void Solver::commit() {
  device_.run(Commit{timing_, trials_.data(), equations_.data(), data(PLACES), data(VELOCITIES)}, extent_.count);
}

void Solver::relax(const Round& weights) {
  device_.run(PressureRelax{space_, timing_, weights, trials_.data(), walls_.data(), equations_.data(), loads_.data()},
              extent_.count, tree_.lists());
}

void Solver::push() {
  device_.run(PressurePush{space_, timing_, loads_.data(), walls_.data(), trials_.data()}, extent_.count,
              tree_.lists());
}

std::vector<double> Solver::carried_scalars() const {
  std::vector<double> scalars = control_.effort().carried_scalars();
  scalars.insert(scalars.end(), {control_.dt(), seal_.rest_density, seal_.squeeze, seal_.mean_pressure});
  return scalars;
}

std::vector<Sample> Solver::sample(std::span<const Position> positions) {
  sample_positions_.assign(positions);
  samples_.reserve(positions.size());
  device_.run(SamplePoints{space_, zero_pressure(), sample_positions_.data(), solids_.data(), tree_.nodes().data(),
                           data(CELLS), data(PLACES), data(VELOCITIES), walls_.data(), lacks_.data(), samples_.data()},
              uint(positions.size()));
  return samples_.read(positions.size());
}

// The fresh lattice covers the walls more evenly than the liquid will later.
void Solver::measure_wetted_areas(uint solids) {
  wetted_areas_.resize(solids);
  for (uint solid = 0; seal_.holds && solid < solids; ++solid) {
    device_.run(WettedArea{space_, solid, solids_.data(), data(CELLS), data(PLACES), data(DETAILS)}, extent_.count);
    const Totals totals = device_.take_totals();
    const Vec3 area{totals.sum[0], totals.sum[1], totals.sum[2]};
    // That of a closed surface is zero, but for the noise of counting.
    if (length(area) > 0.5 * std::sqrt(totals.sum[WHOLE_AREA_SUM])) wetted_areas_[solid] = area;
  }
}

Vec3 Solver::force_on(uint solid) {
  device_.run(WallForce{space_, timing_, solid, solids_.data(), liquids_.data(), data(CELLS), data(PLACES),
                        data(VELOCITIES), data(DETAILS), lacks_.data()},
              extent_.count);
  const Totals totals = device_.take_totals();
  return Vec3{totals.sum[0], totals.sum[1], totals.sum[2]} / (double(timing_.dt) * timing_.dt) -
         wetted_areas_[solid] * seal_.mean_pressure + surface_tension_.force_on(solid, tension_input());
}

}  // namespace octosph
