// Counts what the ranks send within the steps, and not what they send for the output.
#pragma once

#include "octosph/run.h"
#include "sph/step/solver.h"

namespace octosph::runner {

class SharingMeter {
 public:
  explicit SharingMeter(const Simulation& simulation) : particles_(solver_of(simulation).particles()) {}

  void before_step() { before_ = particles_.ranks.traffic(); }

  void after_step() {
    const Ranks::Traffic& now = particles_.ranks.traffic();
    sent_.messages += now.messages - before_.messages;
    sent_.bytes += now.bytes - before_.bytes;
    sent_.collectives += now.collectives - before_.collectives;
    ++steps_;
  }

  /// All ranks have to ask.
  [[nodiscard]] Sharing sharing() const {
    if (particles_.decomposition() == nullptr || steps_ == 0) return {};
    const auto per_step = [this](std::uint64_t own) { return double(particles_.ranks.maximum(own)) / double(steps_); };
    return {particles_.decomposition()->worst_imbalance(), per_step(sent_.messages), per_step(sent_.bytes),
            per_step(sent_.collectives)};
  }

 private:
  const sph::Particles& particles_;
  Ranks::Traffic before_;
  Ranks::Traffic sent_;
  std::uint64_t steps_ = 0;
};

}  // namespace octosph::runner
