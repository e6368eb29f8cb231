// The particle files of a run on several ranks.
#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <memory>

#include "core/ranks.h"
#include "octosph/frame.h"
#include "octosph/scene.h"
#include "run/frame_series.h"
#include "run/worker_pool.h"

namespace octosph::runner {

/// Each rank writes its pieces as VTU files in the background, and the first writes the PVTU files that join them.
/// The other formats have one file for a frame, which the first writes.
class PieceWriter {
 public:
  /// Only the first rank has a `manifest`. The folder already holds so many `frames`.
  PieceWriter(Ranks& ranks, std::filesystem::path folder, Manifest* manifest, const Scene& scene, std::uint64_t frames);

  /// All ranks have to call it. Throws if an earlier piece failed.
  void add(const std::shared_ptr<const Frame>& piece);

  /// The number of frames whose VTU piece this rank has finished.
  [[nodiscard]] std::uint64_t written() const { return written_; }

  /// Every rank has finished its pieces of so many frames, so their PVTU files may appear.
  void publish(std::uint64_t frames);

  /// The same after a failure, for the frames whose pieces are all there.
  void publish_whole_frames();

  /// Waits for this rank's pieces. Throws if one failed.
  void wait() { pool_.wait(); }

  /// `on_warning` hears if another program keeps it from being replaced.
  void write_index(const std::function<void(const std::string&)>& on_warning);

 private:
  void write_single_file(const Frame& piece, Output::ParticleFormat format, std::uint64_t particles);

  Ranks& ranks_;
  std::filesystem::path folder_;
  Manifest* manifest_;
  const Scene& scene_;
  std::uint64_t frames_;
  std::atomic<std::uint64_t> written_;
  std::optional<std::uint64_t> first_with_wide_ids_;
  FrameSeries series_;
  WorkerPool pool_{1, 1};  // Last, so that its task ends before what it uses.
};

}  // namespace octosph::runner
