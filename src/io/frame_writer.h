#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "io/sampler.h"
#include "io/vtk.h"
#include "io/worker.h"
#include "octosph/frame.h"
#include "octosph/scene.h"
#include "render/particle_renderer.h"

namespace octosph {

/// Interpolates, writes and draws frames in the background, numbering them from 0.
class FrameWriter {
 public:
  FrameWriter(std::filesystem::path folder, Scene scene);

  /// Waits only while the queue is full. Throws if an earlier frame failed.
  void add(const Sample<Frame>& sample);

  /// Waits for the frames, completes their index and returns their number. Throws if one failed.
  std::uint64_t finish();

 private:
  void write(const Frame& frame, double time);
  void write_index();

  std::filesystem::path folder_;
  Scene scene_;
  std::optional<ParticleRenderer> renderer_;
  std::uint64_t frames_ = 0;
  std::vector<TimedFile> index_;
  std::chrono::steady_clock::time_point index_due_;
  Worker worker_;  // Last, so that its tasks end before what they use.
};

}  // namespace octosph
