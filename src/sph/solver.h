// DFSPH (Bender and Koschier): the order of a step, for every back end.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/device.h"
#include "octosph/scene.h"
#include "sph/drift.h"
#include "sph/sample_points.h"
#include "sph/seal.h"
#include "sph/step_control.h"
#include "sph/surface_tension_force.h"
#include "tree/octree.h"

namespace octosph {

/// All that particles carry from step to step, as sph/state.h describes it. Sorting and the state hash go by this list.
enum Carried { CELLS, PLACES, VELOCITIES, DETAILS, CARRIED_COUNT };
using Particles = std::array<std::vector<uint4>, CARRIED_COUNT>;

/// A scene in the solver's units.
struct Problem {
  Space space{};
  float3 gravity{};
  double usual_gravity = 0;  ///< Sets the longest step where there is no gravity.
  Bounds bounds{};
  SolverSettings settings;
  std::vector<Liquid> liquids;
  std::vector<uint4> solids;
  Particles particles;
  bool settle = false;  ///< Whether to nudge particles that start too close before time begins.
};

struct StepResult {
  int iterations = 0;
  double density_error = 0;
  uint removed = 0;
  bool finite = true;
};

class Solver {
 public:
  /// Roughly what a particle costs on the device.
  static constexpr std::uint64_t BYTES_PER_PARTICLE = 356;

  Solver(Device& device, const Problem& problem, TreeBuilder builder);

  /// Takes `share` of the step that `control` offers.
  StepResult step(double share);

  [[nodiscard]] const StepControl& control() const { return control_; }
  [[nodiscard]] bool is_sealed() const { return seal_.holds; }
  /// The pressure that is reported as zero.
  [[nodiscard]] float zero_pressure() const {
    return float(seal_.mean_pressure) + surface_tension_.ambient_pressure(seal_.holds);
  }
  [[nodiscard]] const Extent& extent() const { return extent_; }
  [[nodiscard]] uint tree_nodes() const { return tree_.node_count(); }
  [[nodiscard]] std::uint64_t tree_builds() const { return tree_builds_; }

  [[nodiscard]] std::vector<uint4> read(Carried records) const { return carried_[records].read(extent_.count); }
  /// With the records, all that goes from step to step.
  [[nodiscard]] std::vector<double> carried_scalars() const;
  [[nodiscard]] std::vector<Equation> read_equations() const { return equations_.read(extent_.count); }
  std::vector<Sample> sample(std::span<const Position> positions);
  Vec3 force_on(uint solid);

 private:
  void settle();
  void take_up_weight();
  void apply_forces();
  void solve_constant_density(StepResult& result, int most_rounds);
  void drift(StepResult& result);
  void find_neighbors_and_walls(uint stored);
  void touch_walls();
  Totals measure_density(const Round& first_round);
  Totals solve_divergence_free();
  void run_rounds(int count);
  void relax(const Round& weights);
  void push();
  void commit();
  void measure_wetted_areas(uint solids);
  void survey();
  void set_seal(const Seal& seal);
  [[nodiscard]] StepLimits limits_in(const Totals& totals) const;
  [[nodiscard]] SurfaceTension::Input tension_input() const;

  [[nodiscard]] uint4* data(Carried records) const { return carried_[records].data(); }
  [[nodiscard]] double mean(double sum) const { return sum / std::max(extent_.count, 1u); }

  Device& device_;
  Space space_;
  Bounds bounds_;
  SolverSettings settings_;
  StepControl control_;
  Step timing_{};
  Seal seal_;
  std::vector<Vec3> wetted_areas_;  // Of each solid in sealed liquid: the force that a pressure of 1 puts on it.
  Extent extent_;
  float fastest_ = 0;
  std::uint64_t tree_builds_ = 0;

  Octree tree_;
  SurfaceTension surface_tension_;
  std::array<Buffer<uint4>, CARRIED_COUNT> carried_{Buffer<uint4>(device_), Buffer<uint4>(device_),
                                                    Buffer<uint4>(device_), Buffer<uint4>(device_)};
  Buffer<Liquid> liquids_{device_};
  Buffer<uint4> solids_{device_};
  Buffer<uint4> trials_{device_};
  Buffer<uint4> loads_{device_};
  Buffer<uint4> walls_{device_};
  Buffer<uint4> lacks_{device_};
  Buffer<Equation> equations_{device_};
  Buffer<Position> sample_positions_{device_};
  Buffer<Sample> samples_{device_};
};

}  // namespace octosph
