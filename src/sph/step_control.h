// Chooses each step's length, and how hard its constant-density solve works.
#pragma once

#include <span>

#include "octosph/scene.h"
#include "sph/pressure.h"

namespace octosph {

/// The weights of a solve's rounds: Chebyshev polynomials of the fourth kind (Lottes 2022), which reach the longest
/// waves soonest and, unlike the first kind, need no lower bound on the spectrum.
class Rounds {
 public:
  /// The weights of the next round.
  Round next(float correction);

  /// Starts again with shorter strides if the error shows that the iteration is diverging.
  void watch(double error);

 private:
  int index_ = 0;
  double caution_ = 1;
  double least_error_ = 1e30;
};

/// The longest step at which the liquid's viscosity is stable.
double viscous_step(const Liquid& liquid);

/// What limits a step, in the solver's units.
struct StepLimits {
  double closing_speed = 0;  ///< Relative to other liquid and to solids within reach.
  double pressure = 0;       ///< Over density, where the liquid is deepest.
};

class StepControl {
 public:
  /// `gravity` and `start_speed` are in the solver's units.
  StepControl(const SolverSettings& settings, double gravity, std::span<const Liquid> liquids, double start_speed);

  [[nodiscard]] double dt() const { return dt_; }

  /// The rounds to run at least, and the share of the density error that they are to undo.
  [[nodiscard]] int planned_rounds() const;
  [[nodiscard]] float correction() const;

  void after_solve(int rounds, double error);
  void after_step(const StepLimits& limits);

  /// With `dt`, all that is carried from step to step.
  [[nodiscard]] double effort() const { return effort_; }

 private:
  [[nodiscard]] double allowed_step(const StepLimits& limits) const;
  void set_effort(double effort);

  SolverSettings settings_;
  double longest_step_;
  double dt_;
  double effort_;
};

}  // namespace octosph
