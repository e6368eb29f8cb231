// Whole steps on CUDA.
#include <fmt/format.h>

#include <cmath>

#include "embedded.h"
#include "octosph/error.h"
#include "octosph/simulation.h"
#include "simulation/starting.h"
#include "suites.h"

namespace octosph {
namespace {

constexpr double SPACING_FOR_8M = 0.00215;
constexpr double DURATION_FOR_8M = 0.6;

Statistics run_to_end(const Scene& scene) {
  Simulation simulation = start_simulation(scene, CUDA, {});  // As `octosph run` does.
  simulation.advance(scene.duration);
  const Statistics statistics = simulation.statistics();
  if (statistics.unconverged_steps > 0) throw Error("a timed run missed its tolerance");
  fmt::print("    {} particles: {} steps of {:.1f} iterations in {:.3f} s\n", statistics.particles, statistics.steps,
             statistics.mean_iterations, statistics.solver_seconds);
  return statistics;
}

Scene speed_scene(const std::function<void(Scene&)>& change) {
  Scene scene = Scene::parse(embedded::SPEED_DAM_BREAK);
  change(scene);
  return scene;
}

// The first steps of the speed scene with this many particles, at a step and iterations that make the passes the same.
double seconds_per_particle_step(double particles) {
  Simulation simulation(speed_scene([&](Scene& scene) {
                          const Vec3 size = std::get<Box>(scene.fluids.front().shape.geometry).max;
                          scene.spacing = std::cbrt(size.x * size.y * size.z / particles);
                          scene.gravity = {};
                          scene.solver = {.fixed_step = 0.05 * scene.spacing, .min_iterations = 5, .max_iterations = 5};
                        }),
                        CUDA);
  constexpr int STEPS = 10;
  const auto some_steps = [&] {
    for (int step = 0; step < STEPS; ++step) simulation.step();
  };
  some_steps();
  return seconds_for(some_steps) / STEPS / double(simulation.statistics().particles);
}

}  // namespace

void measure_gpu_solver(Figures& figures, const DeviceInfo& card) {
  const Scene large = speed_scene([](Scene& scene) {
    scene.spacing = SPACING_FOR_8M;
    scene.duration = DURATION_FOR_8M;
  });
  figures.add("gpu_dam_break_s", [] { return run_to_end(Scene::parse(embedded::SPEED_DAM_BREAK)).solver_seconds; });
  figures.add("gpu_dam_break_8m_s", [&] { return run_to_end(large).solver_seconds; });

  figures.add("gpu_bytes_per_particle", [&] {
    const Statistics statistics = run_to_end(large);
    return double(statistics.peak_memory_bytes) / double(statistics.particles);
  });
  figures.add("gpu_small_step_ms", [] {
    const Statistics statistics = run_to_end(Scene::parse(embedded::MARIN));
    return 1e3 * statistics.solver_seconds / double(statistics.steps);
  });
  if (card.memory_bytes < std::uint64_t(32) << 30) return figures.skip("gpu_scaling", "it needs a card with 32 GiB");
  figures.add("gpu_scaling", [] { return seconds_per_particle_step(1e8) / seconds_per_particle_step(1e7); });
}

}  // namespace octosph
