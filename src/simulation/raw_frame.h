#pragma once

#include <cstdint>
#include <memory_resource>
#include <vector>

#include "octosph/simulation.h"
#include "sph/particles/carried_fields.h"
#include "sph/particles/units.h"

namespace octosph::simulation {

/// One for each solid.
std::vector<Pose> poses_of(const Simulation& simulation);

/// The particles as the device stores them. Taking one only copies, so the work of making a Frame can be left to
/// another thread. Both calls reuse the memory that they write to.
class RawFrame {
 public:
  RawFrame() = default;

  /// For one that is taken again and again. Its memory is slower to get, and quicker to fill.
  explicit RawFrame(const Simulation& simulation);

  void take(const Simulation& simulation);
  void convert_into(Frame& frame) const;

 private:
  RawFrame(std::size_t columns, std::pmr::memory_resource* memory) : columns_(columns, memory), surroundings_(memory) {}

  [[nodiscard]] std::uint64_t id_at(std::size_t index) const;
  [[nodiscard]] std::vector<uint> id_order() const;

  double time_ = 0;
  sph::Units units_{Coordinates(1)};
  std::uint64_t ids_ = 0;
  std::optional<std::size_t> high_ids_;  // Their column.
  std::vector<double> densities_;
  std::vector<Pose> poses_;
  std::vector<Deformation> deformations_;
  std::vector<Pose> emitter_poses_;
  std::vector<std::string> scalar_names_;
  sph::Columns<std::pmr::vector<uint4>> columns_{0};
  std::pmr::vector<sph::Surroundings> surroundings_;
};

}  // namespace octosph::simulation
