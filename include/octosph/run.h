// A whole run: simulates a scene and writes the files of docs/output.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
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
  std::uint64_t steps = 0;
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
  std::function<bool()> should_stop{};  ///< Before every step. A stopped run still writes its summary.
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
};

/// Throws InputError, with nothing written, for a scene that cannot run or a folder that holds an earlier run.
/// After any later error the folder keeps the frames and probe rows up to that time.
RunSummary run(const Scene& scene, const RunOptions& options = {});

}  // namespace octosph
