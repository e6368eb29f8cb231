// How well the CPU back end uses its cores.
#include <fmt/format.h>
#include <omp.h>

#include <algorithm>

#include "embedded.h"
#include "octosph/error.h"
#include "octosph/simulation.h"
#include "suites.h"

namespace octosph {
namespace {

constexpr int STEPS_PER_TURN = 2;

class TimedSteps {
 public:
  TimedSteps(const Scene& scene, int threads)
      : simulation_(scene, {.backend = Backend::cpu, .threads = threads, .profile = true}) {}

  void take_turn() {
    seconds_ += seconds_for([&] {
      for (int step = 0; step < STEPS_PER_TURN; ++step) simulation_.step();
    });
  }

  [[nodiscard]] const Simulation& simulation() const { return simulation_; }

  /// The mean of a step, by stage.
  [[nodiscard]] std::vector<StageTime> stages() const {
    std::vector<StageTime> stages = simulation_.profile();
    double between = seconds_;
    for (const StageTime& stage : stages) between -= stage.seconds;
    stages.push_back({"Between stages", 0, between});
    stages.push_back({"Step", 0, seconds_});
    for (StageTime& stage : stages) stage.seconds /= double(simulation_.statistics().steps);
    return stages;
  }

 private:
  Simulation simulation_;
  double seconds_ = 0;
};

void print_stages(const std::vector<StageTime>& on_one, const std::vector<StageTime>& on_all, int threads) {
  fmt::print("    {:<16} {:>10} {:>10} {:>10} {:>8}\n", "ms a step", "1 thread", fmt::format("{} threads", threads),
             "Efficiency", "Lost");
  for (const StageTime& stage : on_one) {
    const double alone = 1e3 * stage.seconds;
    const double shared = 1e3 * std::ranges::find(on_all, stage.label, &StageTime::label)->seconds;
    fmt::print("    {:<16} {:10.2f} {:10.2f} {:10.2f} {:8.2f}\n", stage.label, alone, shared, alone / threads / shared,
               shared - alone / threads);
  }
}

// Both runs are the same bit for bit, so each turn compares the same steps.
double parallel_efficiency() {
  const int threads = omp_get_max_threads();
  const Scene scene = Scene::parse(embedded::SPEED_DAM_BREAK);
  TimedSteps on_one(scene, 1);
  TimedSteps on_all(scene, threads);
  const double speedup = cost_ratio([&] { on_one.take_turn(); }, [&] { on_all.take_turn(); });
  if (on_one.simulation().state_hash() != on_all.simulation().state_hash()) {
    throw Error(fmt::format("the runs on 1 and {} threads differ", threads));
  }
  print_stages(on_one.stages(), on_all.stages(), threads);
  return speedup / threads;
}

}  // namespace

void measure_parallel_efficiency(Figures& figures) { figures.add("cpu_parallel_efficiency", parallel_efficiency); }

}  // namespace octosph
