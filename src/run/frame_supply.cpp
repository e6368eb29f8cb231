#include "run/frame_supply.h"

#include <optional>
#include <utility>

#include "run/cores.h"
#include "run/frame_pieces.h"
#include "run/interpolate.h"

namespace octosph::runner {

std::shared_ptr<const simulation::RawFrame> FrameSupply::take_raw_frame() {
  std::shared_ptr<simulation::RawFrame> raw = raw_frames_.lend(simulation_);
  raw->take(simulation_);
  if (spare_raw_frames_ > 0 && !stocking_.valid()) {
    stocking_ = std::async(std::launch::async | std::launch::deferred, [this, first = raw]() mutable {
      const Unpinned unpinned;
      const auto original = std::move(first);
      for (int spare = 0; spare < spare_raw_frames_; ++spare) {
        simulation::RawFrame copy(simulation_);
        copy = *original;  // It keeps its own kind of memory.
        raw_frames_.stock(std::move(copy));
      }
    });
  }
  return raw;
}

std::shared_ptr<const Frame> FrameSupply::frame_at(const Sample<simulation::RawFrame>& sample) {
  std::shared_ptr<Frame> frame = frames_.lend();
  sample.after->convert_into(*frame);
  // A particle may change rank in a step, so its two states have to be brought together.
  std::optional<IdRanges> ranges;
  if (ranks_.are_several()) ranges.emplace(ranks_, *frame).redistribute(*frame);
  if (sample.before) {
    const std::shared_ptr<Frame> before = frames_.lend();
    sample.before->convert_into(*before);
    if (ranges) ranges->redistribute(*before);
    auto periodic = simulation_.scene().periodic;
    if (simulation_.scene().dimensions == 2) periodic[2].reset();
    *frame = interpolate(*before, std::move(*frame), sample.weight, periodic);
    frame->time = sample.time;  // To the last bit, so that a frame read back from its files is the same.
  }
  return frame;
}

}  // namespace octosph::runner
