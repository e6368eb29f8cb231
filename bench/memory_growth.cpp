// Whether a long run keeps to the memory that it had early on.
#include <malloc.h>

#include <algorithm>

#ifdef OCTOSPH_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

#include "octosph/run.h"
#include "suites.h"
#include "temporary_folder.h"

namespace octosph {
namespace {

constexpr std::uint64_t STEPS_IN_ALL = 100'000;
constexpr std::uint64_t STEPS_WATCHED = 10'000;

// The tap replaces the liquid some 200 times.
constexpr std::string_view OVERFLOWING_TANK = R"({
  "version": 1, "spacing": 0.05, "duration": 1000, "solver": {"max_step": 0.003},
  "fluids": [{"box": {"min": [0, 0, 0], "max": [0.4, 0.15, 0.2]}}],
  "solids": [
    {"name": "tank", "box": {"min": [0, 0, 0], "max": [0.4, 0.15, 0.2]}, "container": true, "open": ["+y"]},
    {"name": "ball", "sphere": {"center": [0.3, 0.14, 0.1], "radius": 0.07}, "density": 500, "lock": ["x", "z"]}
  ],
  "emitters": [{"center": [0.1, 0.25, 0.1], "direction": [0, -1, 0], "radius": 0.05, "speed": 1}],
  "sinks": [{"box": {"min": [-9, -1, -9], "max": [9, -0.05, 9]}}],
  "probes": [{"name": "depth", "height": [0.2, 0, 0.1]}, {"name": "lift", "force": "ball"}],
  "output": {"fps": 1, "probe_rate": 20, "width": 64, "height": 48, "video": false}
})";

// On the heap and, with CUDA, on the card, where other programs count too.
double bytes_in_use([[maybe_unused]] Backend backend) {
  std::size_t free = 0;
  std::size_t total = 0;
#ifdef OCTOSPH_WITH_CUDA
  if (backend == Backend::cuda) cudaMemGetInfo(&free, &total);
#endif
  const struct mallinfo2 heap = mallinfo2();
  return double(heap.uordblks + heap.hblkhd + total - free);
}

// The least of many steps leaves out the frames that are being written.
double memory_growth(Backend backend) {
  const TemporaryFolder folder;
  const double before = bytes_in_use(backend);
  double early = HUGE_VAL;
  double late = HUGE_VAL;
  std::uint64_t steps = 0;
  const auto watch = [&](const Progress& progress) {
    steps = progress.steps;
    if (steps / STEPS_WATCHED == 1) early = std::min(early, bytes_in_use(backend));
    if (steps + STEPS_WATCHED > STEPS_IN_ALL) late = std::min(late, bytes_in_use(backend));
  };
  run(Scene::parse(OVERFLOWING_TANK),
      {.folder = folder.path(), .backend = {backend, 1}, .on_progress = watch, .should_stop = [&] {
         return steps == STEPS_IN_ALL;
       }});
  return (late - before) / (early - before);
}

}  // namespace

void measure_memory_growth(Figures& figures, const Target& target) {
  figures.add(target.prefix + "memory_growth", [&] { return memory_growth(target.options.backend); });
}

}  // namespace octosph
