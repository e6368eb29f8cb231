// A compartment is a body of liquid with no free surface, as in a full bottle or a periodic channel. Its volume cannot
// change, and nothing sets the level of its pressure. So its equations have a solution only if their residuals sum to
// zero, and its pressure is given a mean of zero. Each particle carries the number of its compartment, or 0.
#pragma once

#include "sph/multigrid/elements.h"
#include "sph/surface/surveyor.h"

namespace octosph::sph {

class Compartments {
 public:
  Compartments(Particles& particles, const Boundary& boundary) : particles_(particles), boundary_(boundary) {}

  /// Numbers them anew, on the host. It needs a survey.
  void find();

  /// After a step's survey, it finds them again if there is a sign of change. One is a solve that was hard.
  void update(const FlowMeasures& flow, bool solve_was_hard);

  /// Their numbers run from 1 to this.
  [[nodiscard]] uint count() const { return count_; }
  [[nodiscard]] bool hold_all() const { return sealed_ > 0 && sealed_ == particles_.total(); }

  /// Takes the means off one's residuals, and off its additions if it has any.
  void center_residuals(uint number, float dt, Row* rows, float* additions, bool has_additions);
  void center_pressures(uint number, float dt, Local* pressures);

  /// Unseals those that the last solve found stretched. A lid that is lifted lets air in long before the gap is as wide
  /// as a particle.
  void admit_air();

  /// So that no solve inherits what an earlier one found.
  void forget_stretching() { stretched_ = 0; }

  /// Gives it a pressure of 1, and the rest of the liquid none.
  void press_alone(uint number, Local* pressures);

  /// Whether more has been pressed into one than it can hold.
  [[nodiscard]] bool are_overfull() const { return are_overfull_; }

  void serialize(checkpoint::Archive& archive);

 private:
  [[nodiscard]] bool any_has_joined();

  Particles& particles_;
  const Boundary& boundary_;
  uint count_ = 0;
  std::uint64_t sealed_ = 0;
  int steps_since_found_ = 0;
  double first_density_ = 0;    // The highest that one had when the first was found.
  double loosest_density_ = 1;  // And the lowest.
  uint stretched_ = 0;          // A bit for each number. It is used up within a step.
  bool are_overfull_ = false;
};

}  // namespace octosph::sph
