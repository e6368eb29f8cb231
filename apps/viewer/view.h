#pragma once

#include <functional>

#include "octosph/simulation.h"

namespace octosph::viewer {

struct ViewOptions {
  BackendOptions backend{};
  bool close_at_end = false;
  std::function<void(const Simulation&)> on_start{};  ///< Once the scene is accepted, before the window opens.
};

/// Shows the scene in a window as it is simulated, until that is closed. Throws InputError in a build with no window.
void view(const Scene& scene, const ViewOptions& options);

}  // namespace octosph::viewer
