#pragma once

#include <cstdint>
#include <vector>

#include "octosph/simulation.h"
#include "sph/state.h"
#include "sph/units.h"

namespace octosph {

/// One for each solid.
std::vector<Pose> poses_of(const Simulation& simulation);

/// The particles as the device stores them. Taking one only copies, so the work of making a Frame can be left to
/// another thread. Both calls reuse the memory that they write to.
class Snapshot {
 public:
  void take(const Simulation& simulation);
  void convert_into(Frame& frame) const;

 private:
  [[nodiscard]] std::vector<uint> id_order() const;

  double time_ = 0;
  Units units_{Coordinates(1)};
  float zero_pressure_ = 0;
  std::uint64_t ids_ = 0;
  std::vector<Material> materials_;
  std::vector<Pose> poses_;
  std::vector<uint4> cells_;
  std::vector<uint4> places_;
  std::vector<uint4> velocities_;
  std::vector<uint4> details_;
  std::vector<Equation> equations_;
};

}  // namespace octosph
