#include "sph/step_control.h"

#include <algorithm>
#include <cmath>

#include "sph/surface_tension_force.h"
#include "sph/viscosity.h"

namespace octosph {
namespace {

// A step is at most this many spacings over the closing speed, over the root of pressure, and over the root of gravity.
constexpr double SPEED_STEP = 0.4;
constexpr double PRESSURE_STEP = 0.35;
constexpr double GRAVITY_STEP = 0.2;
constexpr double FIRST_STEP_SHARE = 0.25;
constexpr double STEP_GROWTH = 1.05;

}  // namespace

double viscous_step(const Liquid& liquid) { return VISCOUS_STEP / (double(liquid.viscosity) * liquid.inverse_mass); }

StepControl::StepControl(const SolverSettings& settings, double gravity, std::span<const Liquid> liquids,
                         double start_speed)
    : is_fixed_(settings.fixed_step.has_value()),
      longest_step_(GRAVITY_STEP / std::sqrt(gravity)),
      gentle_step_(FIRST_STEP_SHARE * longest_step_),
      effort_(settings) {
  longest_step_ = std::min({longest_step_, settings.max_step.value_or(HUGE_VAL), capillary_step(liquids)});
  for (const Liquid& liquid : liquids) longest_step_ = std::min(longest_step_, viscous_step(liquid));
  dt_ = settings.fixed_step.value_or(std::min(gentle_step_, allowed_step({start_speed, 0})));
}

void StepControl::start(const StepLimits& limits) {
  if (!is_fixed_) dt_ = std::min(dt_, allowed_step(limits));
  effort_.start_under(limits.pressure * dt_ * dt_);
}

void StepControl::after_step(const StepLimits& limits) {
  if (is_fixed_) return;
  const double next = std::min(STEP_GROWTH * dt_, allowed_step(limits));
  effort_.follow_step(next / dt_);
  dt_ = next;
}

double StepControl::allowed_step(const StepLimits& limits) const {
  return std::min({longest_step_, SPEED_STEP / limits.closing_speed, PRESSURE_STEP / std::sqrt(limits.pressure)});
}

}  // namespace octosph
