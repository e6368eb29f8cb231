// Gives each probe row the mean of the forces, torques and discharges since the row before, so that none is missed or
// aliased.
#pragma once

#include <span>
#include <vector>

#include "checkpoint/archive.h"

namespace octosph::runner {

/// What has acted since the last row.
struct UnwrittenLoads {
  std::vector<double> impulses{};  ///< One for each column that holds a load.
  double seconds = 0;

  void serialize(checkpoint::Archive& archive);
};

class LoadMeans {
 public:
  LoadMeans(std::vector<std::size_t> columns, UnwrittenLoads unwritten, double now);

  /// These loads, one for each of the columns, act from the time that has been reached.
  void begin_step(std::vector<double> loads) { loads_ = std::move(loads); }
  void reach(double time);

  /// For a time within the step. The row at time 0 is left as it is.
  void fill(std::span<double> row, double time);

  [[nodiscard]] const UnwrittenLoads& unwritten() const { return unwritten_; }

 private:
  std::vector<std::size_t> columns_;
  UnwrittenLoads unwritten_;
  std::vector<double> loads_;
  double reached_;
};

}  // namespace octosph::runner
