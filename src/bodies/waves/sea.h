// Irregular waves with a JONSWAP spectrum.
//
// One sum of harmonics with random phases would miss the significant height by a tenth in a short run. So time is cut
// into blocks. Each is one whole repeat of its own harmonics, and so has just the right variance. Later blocks are
// longer, so that a long run has the rare high waves of a true sea.
#pragma once

#include <cstdint>
#include <vector>

#include "bodies/waves/signal.h"

namespace octosph::bodies {

class Sea {
 public:
  /// `period` is that of the spectrum's peak.
  Sea(const Wave& wave, double period, const Wavemaker& maker);

  /// For a time that is not negative.
  [[nodiscard]] Stroke at(double time) const;

  /// An offset that is seldom exceeded.
  [[nodiscard]] double reach() const { return reach_; }

 private:
  struct Harmonic {
    double density = 0;  ///< Of the spectrum, in any unit.
    FirstOrder response;
  };

  /// Of the block that holds the time `within`. Both times are in periods.
  [[nodiscard]] Stroke block_at(double within, double periods) const;

  double height_;
  double period_;
  std::uint64_t seed_;
  std::vector<Harmonic> harmonics_;  // Those of the longest block.
  double reach_ = 0;
};

}  // namespace octosph::bodies
