// Chooses each step's length.
#pragma once

#include <cmath>
#include <span>

#include "sph/effort.h"

namespace octosph {

/// The longest step at which explicit viscosity is stable, in these liquids and on a body of this compliance.
double viscous_step(std::span<const Liquid> liquids, double compliance);

/// What limits a step, in the solver's units.
struct StepLimits {
  double closing_speed = 0;  ///< Relative to other liquid and to solids within reach.
  double pressure = 0;       ///< Over density, where the liquid is deepest.
  double longest = HUGE_VAL;
};

class StepControl {
 public:
  /// `gravity` and `start_speed` are in the solver's units.
  StepControl(const SolverSettings& settings, double gravity, double start_speed);

  [[nodiscard]] double dt() const { return dt_; }
  /// The most that `after_step` may make it.
  [[nodiscard]] double longest_next() const;
  /// The first step, if only gravity limited it.
  [[nodiscard]] double gentle_step() const { return gentle_step_; }
  /// The most speed that a push may give: what a fixed step allows, or else what keeps the steps from stalling.
  [[nodiscard]] double top_push_speed() const;
  [[nodiscard]] const Effort& effort() const { return effort_; }
  Effort& effort() { return effort_; }

  void start(const StepLimits& limits);
  void after_step(const StepLimits& limits);
  /// For a limit that comes up between two steps.
  void shorten(const StepLimits& limits) { set_step(shortened(limits)); }
  [[nodiscard]] double shortened(const StepLimits& limits) const;

 private:
  [[nodiscard]] double allowed_step(const StepLimits& limits) const;

  void set_step(double dt);

  bool is_fixed_;
  double longest_step_;
  double gentle_step_;
  double dt_;
  Effort effort_;
};

}  // namespace octosph
