#include "measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>

namespace octosph {

double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double cost_ratio(const Work& work, const Work& baseline) {
  // Long turns vary less, so fewer are taken.
  const bool long_turns = seconds_for(work) + seconds_for(baseline) > 0.5;
  std::vector<double> ratios(long_turns ? 3 : 7);
  for (double& ratio : ratios) ratio = seconds_for(work) / seconds_for(baseline);
  std::ranges::sort(ratios);
  return ratios[ratios.size() / 2];
}

double step_cost_ratio(Simulation& simulation, Simulation& baseline) {
  const auto some_steps = [](Simulation& which) {
    return [&which] {
      for (int step = 0; step < 10; ++step) which.step();
    };
  };
  return cost_ratio(some_steps(simulation), some_steps(baseline));
}

void Figures::add(const std::string& name, const std::function<double()>& measure) {
  if (!wants(name)) return;
  const double figure = measure();
  fmt::print("  {:<32} {:.2f}\n", name, figure);
  std::fflush(stdout);
  figures_[name] = figure;
}

void Figures::skip(const std::string& name, const std::string& reason) const {
  if (wants(name)) fmt::print("  {:<32} skipped: {}\n", name, reason);
}

}  // namespace octosph
