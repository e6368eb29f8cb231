#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "octosph/simulation.h"

namespace octosph::viewer {

struct ViewOptions {
  std::filesystem::path source;  ///< A scene file, or the folder of a run.
  std::vector<std::string> overrides{};
  BackendOptions backend{};
  bool close_at_end = false;                          ///< An error then ends the program too.
  std::function<void(const Simulation&)> on_start{};  ///< Whenever the scene is accepted, on another thread.
};

/// Shows a live run or a replay in a window, until that is closed. It may then end the process, with status 0, rather
/// than wait for a slow step. Throws InputError in a build with no window.
void view(const ViewOptions& options);

}  // namespace octosph::viewer
