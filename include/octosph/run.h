// A whole run: simulates a scene and writes the files of docs/output.md, or draws them again.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "octosph/backend.h"
#include "octosph/scene.h"
#include "octosph/simulation.h"

namespace octosph {

struct Progress {
  double time = 0;  ///< Simulated, of `duration`.
  double duration = 0;
  double wall_seconds = 0;  ///< Since the first step began.
  std::uint64_t steps = 0;  ///< Likewise.
  double start_time = 0;    ///< Simulated, at that step. It is 0 unless the run has resumed.
};

/// Every callback is optional, and is called on the thread that called `run`.
struct RunOptions {
  std::filesystem::path folder = "out";
  bool overwrite = false;  ///< Removes the files of an earlier run from `folder`, and no others.
  BackendOptions backend{};
  /// Once the scene is accepted, before anything is removed or written.
  std::function<void(const DeviceInfo&, const SceneReport&)> on_start{};
  std::function<void(const Progress&)> on_progress{};  ///< After every step.
  std::function<void(const std::string&)> on_warning{};
  std::function<bool()> should_stop{};  ///< Before every step. A stopped run still writes its checkpoint and summary.
  bool resume = false;                  ///< Goes on from the last checkpoint in `folder`, or starts if it has none.
};

/// How ranks have shared the steps since a run started or resumed. Each figure is the greatest of any rank.
struct Sharing {
  double imbalance = 1;  ///< A rank's particles over the mean, at its worst.
  double messages_per_step = 0;
  double bytes_per_step = 0;  ///< Of those messages.
  double collectives_per_step = 0;
};

/// What summary.json holds.
struct RunSummary {
  DeviceInfo device;
  TreeBuilder tree = TreeBuilder::device;
  SceneReport start;
  Statistics statistics;
  double simulated_seconds = 0;
  double wall_seconds = 0;  ///< Set-up and output included.
  std::string state_hash;
  std::uint64_t frames = 0;
  bool interrupted = false;
  double start_seconds = 0;          ///< Of the wall time, before the first step. It is not in the file.
  std::vector<StageTime> profile{};  ///< Nor is this.
  bool has_video = false;            ///< Nor this. If one was wanted, a warning has said why not.
  double draw_seconds = 0;           ///< Of the wall time, while a picture was being drawn. Steps go on meanwhile.
  double resumed_from_seconds = 0;   ///< Simulated. All counts and wall times include the run up to there.
  double earlier_wall_seconds = 0;   ///< Of the wall time, up to there. It is not in the file.
  bool has_plot = false;             ///< Like `has_video`.
  int ranks = 1;                     ///< The processes that shared the run, since it was last resumed.
  Sharing sharing{};                 ///< It is in the file if there are several.
};

/// Throws InputError, with nothing written, for a scene that cannot run, a folder that holds an earlier run or is
/// in use, or a run that cannot be resumed. After any later error the folder keeps its frames, rows and checkpoints.
RunSummary run(const Scene& scene, const RunOptions& options = {});

/// Writes a scene of SPlisHSPlasH's as one of ours, with a CSV file beside it for each fluid. Returns what it
/// approximated or ignored. Throws InputError, with nothing written, for a bad scene or a file that is in the way.
std::vector<std::string> import_scene(const std::filesystem::path& from, const std::filesystem::path& to,
                                      bool overwrite = false);

/// Frame numbers, both inclusive.
struct FrameRange {
  std::uint64_t first = 0;
  std::optional<std::uint64_t> last{};  ///< Without it, the run's last.
};

struct RenderProgress {
  std::uint64_t drawn = 0;  ///< Of `frames`.
  std::uint64_t frames = 0;
  double wall_seconds = 0;  ///< Since the first was begun.
};

/// Every callback is optional, and is called on the thread that called `render`.
struct RenderOptions {
  std::vector<std::string> overrides{};  ///< Each `dotted.key=JSON`, for the camera and the look alone.
  FrameRange frames{};
  std::optional<std::filesystem::path> folder{};  ///< Without it the run's own, whose pictures and video are replaced.
  bool overwrite = false;                         ///< Removes earlier pictures and their video from another folder.
  BackendOptions backend{};                       ///< Here `automatic` takes the CPU if the run drew there.
  /// Once the options are accepted, with the changed scene and the number of frames to draw.
  std::function<void(const Scene&, std::uint64_t)> on_start{};
  std::function<void(const RenderProgress&)> on_progress{};
  std::function<void(const std::string&)> on_warning{};
  /// Before every frame. After a stop, the frames so far are kept only if the folder had no pictures.
  std::function<bool()> should_stop{};
};

struct RenderSummary {
  std::filesystem::path folder;
  std::uint64_t frames = 0;  ///< New pictures.
  bool has_video = false;
  bool has_plot = false;
  bool interrupted = false;
  double draw_seconds = 0;
  double wall_seconds = 0;
};

/// Draws the run in `run_folder` again, without simulating. Throws InputError, with nothing changed, for a bad option
/// or a damaged frame.
RenderSummary render(const std::filesystem::path& run_folder, const RenderOptions& options = {});

}  // namespace octosph
