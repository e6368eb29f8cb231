#include "viewer/view.h"

#include <fmt/format.h>

#include <chrono>
#include <string>
#include <utility>

#include "backend/d3d11/screen.h"
#include "octosph/error.h"
#include "viewer/live_run.h"
#include "viewer/window.h"

namespace octosph::viewer {

#ifdef _WIN32

void view(const Scene& scene, const ViewOptions& options) {
  constexpr std::chrono::milliseconds POLL_INTERVAL{10};

  Simulation simulation(scene, options.backend);
  if (options.on_start) options.on_start(simulation);
  const std::string backend = simulation.device().backend;
  Window window(scene.output.width, scene.output.height);
  Screen screen(window.handle(), scene.output.width, scene.output.height);
  LiveRun run(std::move(simulation));

  Shot shown;
  bool paused = false;
  while (!(options.close_at_end && shown.is_last)) {
    const Window::Events events = window.wait(POLL_INTERVAL);
    if (events.closed) break;
    if (events.pause_toggled) {
      paused = !paused;
      run.set_paused(paused);
    }
    auto shot = run.take_shot();
    const bool is_new = shot.has_value();
    if (is_new) shown = std::move(*shot);
    if ((is_new || events.exposed) && !shown.picture.pixels.empty()) screen.show(shown.picture);
    const char* state = shown.is_last ? " - finished" : paused ? " - paused" : "";
    window.set_title(fmt::format("{} - {:#.3g} of {:g} s - {}{} - OctoSPH", scene.source.filename().string(),
                                 shown.time, scene.duration, backend, state));
  }
  window.hide();  // The step in hand may take a while yet.
}

#else

void view(const Scene& /*scene*/, const ViewOptions& /*options*/) {
  throw InputError("this build has no window: only the Windows build can view a scene. `octosph run` writes pictures");
}

#endif

}  // namespace octosph::viewer
