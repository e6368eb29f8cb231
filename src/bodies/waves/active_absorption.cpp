#include "bodies/waves/active_absorption.h"

#include <algorithm>

namespace octosph::bodies {
namespace {

// The least reactance of the mass and of the spring, over the damper's resistance. Less would absorb a wider band, but
// the paddle would shake with its gauge's noise, and wander further.
constexpr double LEAST_REACTANCE = 0.2;

// The mean error follows at this share of the frequency. That feeds the very longest waves a little, so it has to be
// too slow to outdo their friction.
constexpr double LEVELING_SHARE = 1.0 / 300;

}  // namespace

ActiveAbsorption::ActiveAbsorption(const Wavemaker& maker, double frequency)
    : leveling_rate_(LEVELING_SHARE * frequency) {
  const Complex impedance = std::conj(maker.first_order(frequency).at_gauge / Complex{0, frequency});
  // The real part is negative for a wave that the spacing is far from resolving.
  damper_ = std::max(impedance.real(), std::abs(impedance) / 2);
  mass_ = (LEAST_REACTANCE * damper_ + std::max(impedance.imag(), 0.0)) / frequency;
  spring_ = (LEAST_REACTANCE * damper_ + std::max(-impedance.imag(), 0.0)) * frequency;
}

void ActiveAbsorption::sense(double time, double error) {
  const double seconds = time - state_.time;
  state_.offset = offset_at(time);
  state_.time = time;
  state_.mean_error -= std::expm1(-leveling_rate_ * seconds) * (error - state_.mean_error);
  const double force = state_.mean_error - error - spring_ * state_.offset - damper_ * state_.velocity;
  // Centered in time, so that the step's length adds no lag. The last term keeps it stable at any length.
  state_.velocity += seconds * force / (mass_ + seconds * damper_ / 2 + seconds * seconds * spring_ / 4);
}

}  // namespace octosph::bodies
