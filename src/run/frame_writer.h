#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "core/clock.h"
#include "octosph/frame.h"
#include "octosph/renderer.h"
#include "octosph/scene.h"
#include "octosph/surface.h"
#include "render/stage_set.h"
#include "run/manifest.h"
#include "run/picture_writer.h"
#include "run/worker_pool.h"

namespace octosph::runner {

/// More would only wait for the disk, or for the solver.
constexpr int MOST_FRAME_CORES = 32;

/// What all the frames being written may take together.
std::uint64_t memory_for_frames();

/// What the solver leaves for writing frames.
struct SpareResources {
  int cores = 0;
  std::uint64_t memory_bytes = 0;
};

/// How many frames to write at once: at least one, and more as far as the cores and memory go.
std::size_t frame_threads(const Scene& scene, std::uint64_t particles, SpareResources spare);

using FrameMaker = std::function<std::shared_ptr<const Frame>()>;

/// Makes, writes and draws frames in the background, numbering them from 0.
class FrameWriter {
 public:
  /// `centers` are those of the SceneReport. With several `ranks`, it leaves the particle files to a PieceWriter.
  FrameWriter(Manifest& manifest, Scene scene, std::vector<Vec3> centers, std::size_t threads,
              const BackendOptions& backend = {}, int ranks = 1);

  /// The pictures' view and colors suit this frame. Without this call it is the first that is added.
  /// Each particle of later frames stands for a block that is so many spacings wide.
  void take_view_from(FrameMaker make_frame, int block_width = 1);

  /// Before any is added: the folder already holds this many, and the last had those solids.
  void go_on_after(std::uint64_t frames, Frame last_solids = {});

  /// After `finish`: the last frame without its liquid, or an empty one if there is no motion blur to need it.
  [[nodiscard]] const Frame& last_solids() const { return last_solids_.get(); }

  /// Waits only while the queue is full. Throws if an earlier frame failed. `make_frame` is called on other threads,
  /// and dropped before the files are written.
  void add(double time, FrameMaker make_frame);

  /// Waits for the frames, completes their index and returns their number. Throws if one failed. More may follow.
  std::uint64_t finish();

  /// After `finish`: a warning for each index that another program has kept from being completed.
  [[nodiscard]] const std::vector<std::string>& index_warnings() const { return index_warnings_; }

  [[nodiscard]] double draw_seconds() const { return pictures_.draw_seconds(); }

 private:
  using LazyRenderer = std::shared_future<Renderer>;

  void write_particles(std::uint64_t number, const Frame& frame) const;
  void write(std::uint64_t number, const Frame& frame, const std::shared_future<Frame>& earlier,
             const LazyRenderer& renderer);
  void add_to_index(std::uint64_t number, double time);
  void write_index();

  Manifest& manifest_;
  Scene scene_;
  BackendOptions backend_;
  int ranks_;
  rendering::StageSet set_;  ///< Only its centers, unless bodies are wanted.
  LazyRenderer renderer_;    ///< Made from frame 0, by the first thread that needs it.
  std::optional<SurfaceMesher> mesher_;
  std::uint64_t frames_ = 0;
  std::shared_future<Frame> last_solids_;

  std::function<std::string(std::uint64_t frame)> vtk_files_;
  std::mutex index_mutex_;
  std::vector<double> index_times_;        ///< From frame 0, with no gap.
  std::map<std::uint64_t, double> early_;  ///< The times of frames that were written before an earlier one.
  Clock::time_point index_due_;
  std::vector<std::string> index_warnings_;

  PictureWriter pictures_;
  WorkerPool pool_;  // Last, so that its tasks end before what they use.
};

}  // namespace octosph::runner
