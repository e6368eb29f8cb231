// How well the CPU back end uses its cores.
#include <omp.h>

#include "embedded.h"
#include "octosph/simulation.h"
#include "suites.h"

namespace octosph {
namespace {

constexpr int STEPS_PER_TURN = 3;

// Both runs are the same bit for bit, so each turn compares the same steps.
double parallel_efficiency() {
  const int threads = omp_get_max_threads();
  const Scene scene = Scene::parse(embedded::SPEED_DAM_BREAK);
  Simulation on_one(scene, {Backend::cpu, 1});
  Simulation on_all(scene, {Backend::cpu, threads});
  const auto some_steps = [](Simulation& which) {
    return [&which] {
      for (int step = 0; step < STEPS_PER_TURN; ++step) which.step();
    };
  };
  return cost_ratio(some_steps(on_one), some_steps(on_all)) / threads;
}

}  // namespace

void measure_parallel_efficiency(Figures& figures) { figures.record("cpu_parallel_efficiency", parallel_efficiency); }

}  // namespace octosph
