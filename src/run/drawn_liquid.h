// The liquid that the first rank gets of a frame, to draw and to mesh. A run that needs several ranks may not fit one,
// and has far more particles than a picture has pixels. So for pictures alone, blocks of them are then merged.
#pragma once

#include "core/ranks.h"
#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph::runner {

class DrawnLiquid {
 public:
  static constexpr std::uint64_t MOST_PARTICLES = 8'000'000;

  /// For a frame of so many `particles`. It merges them if they are over `most`, and over a rank's share.
  DrawnLiquid(Ranks& ranks, const Scene& scene, std::uint64_t particles, std::uint64_t most = MOST_PARTICLES);

  /// Of a block, in spacings.
  [[nodiscard]] int width() const { return width_; }

  /// From each rank's piece. The other ranks get no particles, and nor does the first if the scene has no use for them.
  [[nodiscard]] Frame on_first(const Frame& piece) const;

 private:
  [[nodiscard]] Frame merged(Frame own) const;

  Ranks& ranks_;
  const Scene& scene_;
  int width_ = 1;
};

}  // namespace octosph::runner
