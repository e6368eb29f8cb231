#include "sph/step_control.h"

#include <algorithm>
#include <cmath>

#include "sph/viscosity.h"

namespace octosph {
namespace {

// Above the eigenvalues of the pressure equations over their diagonal. A lattice reaches 2.9.
constexpr double SPECTRAL_BOUND = 4.0;

// A step is at most this many spacings over the closing speed, over the root of pressure, and over the root of gravity.
constexpr double SPEED_STEP = 0.4;
constexpr double PRESSURE_STEP = 0.35;
constexpr double GRAVITY_STEP = 0.2;
constexpr double FIRST_STEP_SHARE = 0.25;
constexpr double STEP_GROWTH = 1.05;

// The effort is steered to keep the error at this share of the tolerance.
constexpr double AIM = 0.7;
constexpr double STEERING = 0.05;

// A few rounds cannot resolve the longest waves, for which the liquid is then like a spring. Its stiffness is
// correction * effort_of(rounds) / dt^2. If that jumped whenever the rounds or the step changed, so would the pressure.
// So the effort, the numerator, is a real number that follows dt^2, and the correction makes up for whole rounds.
double effort_of(int rounds) { return double(rounds) * (rounds + 1.0); }

}  // namespace

Round Rounds::next(float correction) {
  const double k = index_++;
  const double relaxation = (8 * k + 4) / (2 * k + 3) / (SPECTRAL_BOUND * caution_);
  return {float(relaxation), float(std::max(2 * k - 1, 0.0) / (2 * k + 3)), correction, 0};
}

void Rounds::watch(double error) {
  if (index_ > 2 && error > 2 * least_error_) {
    index_ = 0;
    caution_ *= 1.5;
    least_error_ = error;
  }
  least_error_ = std::min(least_error_, error);
}

double viscous_step(const Liquid& liquid) { return VISCOUS_STEP / (double(liquid.viscosity) * liquid.inverse_mass); }

StepControl::StepControl(const SolverSettings& settings, double gravity, std::span<const Liquid> liquids,
                         double start_speed)
    : settings_(settings),
      longest_step_(GRAVITY_STEP / std::sqrt(gravity)),
      effort_(effort_of(settings.min_iterations)) {
  const double first_step = FIRST_STEP_SHARE * longest_step_;
  longest_step_ = std::min(longest_step_, settings.max_step.value_or(HUGE_VAL));
  for (const Liquid& liquid : liquids) longest_step_ = std::min(longest_step_, viscous_step(liquid));
  dt_ = settings.fixed_step.value_or(std::min(first_step, allowed_step({start_speed, 0})));
}

int StepControl::planned_rounds() const { return int(std::ceil(std::sqrt(effort_ + 0.25) - 0.5 - 1e-9)); }

float StepControl::correction() const { return float(effort_ / effort_of(planned_rounds())); }

void StepControl::after_solve(int rounds, double error) {
  if (rounds > planned_rounds()) {
    set_effort(std::sqrt(effort_ * effort_of(rounds)));
  } else {
    set_effort(effort_ * std::pow(std::max(error / (AIM * settings_.tolerance), 0.25), STEERING));
  }
}

void StepControl::after_step(const StepLimits& limits) {
  if (settings_.fixed_step) return;
  const double next = std::min(STEP_GROWTH * dt_, allowed_step(limits));
  set_effort(effort_ * (next / dt_) * (next / dt_));
  dt_ = next;
}

double StepControl::allowed_step(const StepLimits& limits) const {
  return std::min({longest_step_, SPEED_STEP / limits.closing_speed, PRESSURE_STEP / std::sqrt(limits.pressure)});
}

void StepControl::set_effort(double effort) {
  effort_ = std::clamp(effort, effort_of(settings_.min_iterations), effort_of(settings_.max_iterations));
}

}  // namespace octosph
