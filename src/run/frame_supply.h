#pragma once

#include <future>
#include <memory>

#include "core/ranks.h"
#include "run/pool.h"
#include "run/sampler.h"
#include "simulation/raw_frame.h"

namespace octosph::runner {

/// Gets a run's frames out of its simulation, in memory that is used again and again. It must outlive what it returns.
class FrameSupply {
 public:
  /// `spare_raw_frames` are prepared in the background once the first is taken.
  FrameSupply(const Simulation& simulation, int spare_raw_frames, Ranks& ranks = Ranks::alone())
      : simulation_(simulation), ranks_(ranks), spare_raw_frames_(spare_raw_frames) {}

  /// For the thread that steps.
  std::shared_ptr<const simulation::RawFrame> take_raw_frame();

  /// For any thread, if the rank is alone. Several ranks call it together, and each gets its piece of the frame.
  std::shared_ptr<const Frame> frame_at(const Sample<simulation::RawFrame>& sample);

 private:
  const Simulation& simulation_;
  Ranks& ranks_;
  int spare_raw_frames_;
  Pool<simulation::RawFrame> raw_frames_;
  Pool<Frame> frames_;
  std::future<void> stocking_;  // Last, so that it ends before what it uses.
};

}  // namespace octosph::runner
