// The movement with which a paddle gives way to the waves that come back to it.
//
// They show as an error of the elevation at its gauge. That error pushes a mass with a damper and a spring, whose
// offset is added to the paddle's. Their impedance is the conjugate of the water's at one frequency, where nothing is
// then reflected. At other frequencies they still only take energy, and the spring keeps the paddle from drifting.
#pragma once

#include <string>

#include "bodies/waves/wavemaker.h"
#include "checkpoint/archive.h"

namespace octosph::bodies {

class ActiveAbsorption {
 public:
  ActiveAbsorption(const Wavemaker& maker, double frequency);

  /// Sets the velocity from this time on.
  void sense(double time, double error);

  [[nodiscard]] double offset_at(double time) const { return state_.offset + (time - state_.time) * state_.velocity; }
  [[nodiscard]] double velocity() const { return state_.velocity; }

  void serialize(checkpoint::Archive& archive, const std::string& name) { archive(name, state_); }

 private:
  struct State {
    double time = 0;
    double offset = 0;
    double velocity = 0;
    double mean_error = 0;  // A lasting change of the level is no wave.
  };

  double mass_ = 0;
  double damper_ = 0;
  double spring_ = 0;
  double leveling_rate_;
  State state_;
};

}  // namespace octosph::bodies
