// Reads the liquid at points, and its loads on solids. Nothing here changes a run.
#pragma once

#include <span>
#include <vector>

#include "bodies/body.h"
#include "sph/sample_points.h"
#include "sph/workspace.h"

namespace octosph {

class Gauges {
 public:
  explicit Gauges(const Workspace& work) : work_(work) {}

  /// For sealed liquid, whose loads are then given without its mean pressure.
  void measure_wetted_areas(uint solids);

  std::vector<Sample> sample(std::span<const Position> positions, float zero_pressure);

  /// Of pressure and explicit friction. The torque is about the solid's anchor.
  [[nodiscard]] Vec3 force_on(uint solid, double zero_pressure) const;
  [[nodiscard]] Vec3 torque_on(uint solid, double zero_pressure) const;

 private:
  [[nodiscard]] Vec3 wall_sum(uint solid, bool of_torque) const;
  [[nodiscard]] Twist wetted_area(uint solid) const { return solid < wetted_.size() ? wetted_[solid] : Twist{}; }

  const Workspace& work_;
  std::vector<Twist> wetted_;  // The load that a pressure of 1 puts on each solid.
  Buffer<Position> positions_{work_.device};
  Buffer<Sample> samples_{work_.device};
};

}  // namespace octosph
