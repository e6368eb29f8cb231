// The water style.
#include <fmt/format.h>

#include <algorithm>

#include "embedded.h"
#include "octosph/renderer.h"
#include "octosph/simulation.h"
#include "suites.h"

namespace octosph {
namespace {

// From a Frame on the host to pixels on the host. The figure is that of the slowest of ten moments.
double picture_milliseconds() {
  Scene scene = Scene::parse(embedded::SPEED_DAM_BREAK);
  scene.output.width = 1920;
  scene.output.height = 1080;
  Simulation simulation(scene, CUDA);
  const Renderer renderer(scene, simulation.report().centers, simulation.frame(), CUDA);
  double slowest = 0;
  fmt::print("    ms:");
  for (int moment = 0; moment < 10; ++moment) {
    simulation.advance(scene.duration / 10);
    const Frame frame = simulation.frame();
    std::array<double, 5> turns{};
    for (double& turn : turns) turn = 1e3 * seconds_for([&] { (void)renderer.draw(frame); });
    std::ranges::sort(turns);
    slowest = std::max(slowest, turns[2]);
    fmt::print(" {:.1f}", turns[2]);
  }
  fmt::print("\n");
  return slowest;
}

// The two take turns on all cores.
double demo_drawing_cost() {
  const Scene scene = Scene::parse(embedded::DEMO);
  Simulation simulation(scene, {Backend::cpu});
  const Renderer renderer(scene, simulation.report().centers, simulation.frame(), {Backend::cpu});
  double simulating = 0;
  double drawing = 0;
  for (int number = 0; number <= int(scene.duration * scene.output.fps); ++number) {
    simulating += seconds_for([&] {
      while (simulation.time() < std::min(number / scene.output.fps, scene.duration)) simulation.step(scene.duration);
    });
    const Frame frame = simulation.frame();
    drawing += seconds_for([&] { (void)renderer.draw(frame); });
  }
  fmt::print("    {:.1f} s drawing, {:.1f} s simulating\n", drawing, simulating);
  return drawing / simulating;
}

}  // namespace

void measure_gpu_pictures(Figures& figures) { figures.add("gpu_picture_ms", picture_milliseconds); }

void measure_cpu_pictures(Figures& figures) { figures.add("cpu_demo_drawing_cost", demo_drawing_cost); }

}  // namespace octosph
