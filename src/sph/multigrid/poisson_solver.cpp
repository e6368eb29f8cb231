#include "sph/multigrid/poisson_solver.h"

#include <algorithm>
#include <cmath>

#include "sph/multigrid/apply_laplacian.h"
#include "sph/multigrid/descend.h"
#include "sph/multigrid/precondition.h"

namespace octosph::sph {
namespace {

// A small density error may hide a large error of the pressure in deep liquid. So a solve also goes on while an
// iteration changes the particles' moves, in spacings, by more than the tolerance times the first of these, plus the
// second times the most that any has.
constexpr double MOVE_BY_TOLERANCE = 0.2;
constexpr double MOVE_BY_FIRST = 0.15;

// The grids do not see a thin wall, so the first iterations stir the liquid behind it, and later ones have to undo
// that.
constexpr double MOVE_BY_FIRST_AT_THIN_WALLS = 0.005;

// The first pressure is read before any step could mend it.
constexpr double HYDROSTATIC_MOVE_BY_TOLERANCE = 0.001;

// A mean squared move, in units of the goal, that is only rounding.
constexpr double NO_MOVE = 1e-8;

// The uses of the tree's spare words.
constexpr int SET_ASIDE = 0;
constexpr int DIRECTIONS = 1;
constexpr int DIRECTION_PRODUCTS = 2;
constexpr int PRODUCTS = 3;

struct Descent {
  double kept = 0;
  double step_size = 0;
  double alignment = 0;
};

// `alignment` and `curvature` are the corrections times the residuals, and times their own products.
Descent descent_after(const Descent& last, double alignment, double curvature) {
  if (alignment < NO_MOVE) return {};
  if (last.step_size > 0) {
    const double kept = alignment / last.alignment;
    // Only rounding can use up the curvature, and the directions then start afresh.
    if (const double left = curvature - kept * alignment / last.step_size; left > 0)
      return {kept, alignment / left, alignment};
  }
  return {0, alignment / curvature, alignment};
}

}  // namespace

Convergence PoissonSolver::solve(const Step& step, Local* pressures, Row* rows, std::span<const uint> closed) {
  Convergence convergence;
  const auto count = double(particles_.total());
  if (count == 0) return convergence;
  multigrid_.build(pressures, rows);
  if (bodies_yield(step)) body_directions_.assign(boundary_.solids.uploaded());

  const bool is_hydrostatic = step.phase == HYDROSTATIC;
  const double goal = (is_hydrostatic ? HYDROSTATIC_MOVE_BY_TOLERANCE : MOVE_BY_TOLERANCE) * settings_.tolerance;
  const float squared_dt = step.dt * step.dt;
  const double by_first = boundary_.parts_liquid() ? MOVE_BY_FIRST_AT_THIN_WALLS : MOVE_BY_FIRST;
  const int least = step.phase == RUNNING ? settings_.min_iterations : 1;
  Descent descent;
  double largest_move = 0;
  while (true) {
    const Totals sums = correct(step, float(squared_dt / goal), pressures, rows, closed);
    descent = descent_after(descent, sums.sum[0] / count, sums.sum[1] / count);
    particles_.run(Descend{.kept = float(descent.kept),
                           .step_size = float(descent.step_size),
                           .squared_dt = squared_dt,
                           .set_aside = words(SET_ASIDE),
                           .products = words(PRODUCTS),
                           .directions = words(DIRECTIONS),
                           .direction_products = words(DIRECTION_PRODUCTS),
                           .pressures = pressures,
                           .rows = rows});
    const bool is_last = ++convergence.iterations >= settings_.max_iterations;

    const double move = std::sqrt(descent.step_size * descent.alignment);
    largest_move = std::max(largest_move, move);
    const bool still_moves = move > 1 + (is_hydrostatic ? 0 : by_first * largest_move);
    if (!is_last && (still_moves || convergence.iterations < least)) {
      particles_.device.drop_totals();  // So a GPU need not wait for the host.
      continue;
    }
    const Totals left = particles_.take_totals();
    convergence.density_error = left.sum[0] / count;
    convergence.deepest_suction = left.float_maximum(0);
    if (is_last || move == 0 || !(convergence.density_error > settings_.tolerance)) return convergence;
  }
}

// Leaves the corrections in the place of the pressures, and returns the sums of ApplyLaplacian.
Totals PoissonSolver::correct(const Step& step, float sum_scale, Local* pressures, Row* rows,
                              std::span<const uint> closed) {
  // The contacts' areas do not quite close around a body, so a uniform pressure would move it. The solve must not use
  // that.
  if (!bodies_yield(step)) closed = {};
  for (const uint number : closed) compartments_.center_residuals(number, step.dt, rows, words(PRODUCTS), false);
  multigrid_.solve();
  multigrid_.run(Precondition{.pressures = pressures, .set_aside = words(SET_ASIDE)});
  for (const uint number : closed) compartments_.center_pressures(number, step.dt, pressures);
  if (bodies_yield(step)) boundary_.accelerate(body_directions_, {.kind = PRESSURE_FORCE, .pressures = pressures});
  boundary_.run(ApplyLaplacian{.sum_scale = sum_scale,
                               .bodies_yield = uint(bodies_yield(step)),
                               .corrections = pressures,
                               .rows = rows,
                               .body_states = body_directions_.data(),
                               .products = words(PRODUCTS)});
  return particles_.take_totals();
}

}  // namespace octosph::sph
