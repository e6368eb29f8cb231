// Costs that should not depend on where things are, each as a ratio of two times taken in turn.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>
#include <random>

#include "octosph/error.h"
#include "octosph/neighbor_search.h"
#include "octosph/simulation.h"

namespace octosph {
namespace {

using Work = std::function<void()>;

double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The median of several turns, after one to warm up.
double cost_ratio(const Work& work, const Work& baseline) {
  std::array<double, 7> ratios{};
  work();
  baseline();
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

void add_dam_break(Scene& scene, Vec3 corner) {
  scene.fluids.push_back({{Box{corner, corner + Vec3{0.4, 0.3, 0.6}}}});
  scene.solids.push_back({"", {Box{corner, corner + Vec3{1.6, 0.7, 0.6}}}, true});
}

// About 21,000 particles on the CPU and a million on a GPU, at a fixed step and fixed rounds, so that steps compare.
Scene dam_break(const BackendOptions& options) {
  Scene scene;
  scene.spacing = options.backend == Backend::cpu ? 0.015 : 0.004;
  scene.duration = 1;
  scene.solver = {.fixed_step = 0.05 * scene.spacing, .min_iterations = 5, .max_iterations = 5};
  add_dam_break(scene, {});
  return scene;
}

double cost_of_change(const BackendOptions& options, const std::function<void(Scene&)>& change) {
  Scene scene = dam_break(options);
  Simulation baseline(scene, options);
  change(scene);
  Simulation changed(scene, options);
  return step_cost_ratio(changed, baseline);
}

double stray_point_cost(const BackendOptions& options) {
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> coordinate(8000, 8001);
  std::vector<Vec3> points(1'000'000);
  for (Vec3& point : points) point = {coordinate(engine), coordinate(engine), coordinate(engine)};
  points.emplace_back();
  NeighborSearch search(options);
  return cost_ratio([&] { search.find(points, 0.02); }, [&] { search.find(std::span(points).first(1'000'000), 0.02); });
}

double far_pair_cost(const BackendOptions& options) {
  return cost_of_change(options, [](Scene& scene) { add_dam_break(scene, {10'000, 0, 0}); });
}

// Where a drop is, and as fast as it is, after falling for a minute.
double falling_drop_cost(const BackendOptions& options) {
  return cost_of_change(options, [](Scene& scene) {
    scene.fluids.push_back({{Sphere{{2, -17'658, 0}, 3 * scene.spacing}}, "water", {0, -588.6, 0}});
  });
}

// A finely tessellated ellipsoid in the dry part of the tank, and a hall 100 m wide around it all.
double dry_wall_cost(const BackendOptions& options) {
  return cost_of_change(options, [](Scene& scene) {
    scene.solids.push_back({"", {Sphere{{}, 0.2}, {1, 1.5, 1.2}, {}, {1.3, 0.35, 0.3}}});
    scene.solids.push_back({"", {Box{{-50, -50, -50}, {50, 50, 50}}}, true});
  });
}

nlohmann::ordered_json run_benchmarks() {
  const std::pair<const char*, double (*)(const BackendOptions&)> benchmarks[] = {
      {"stray_point_cost", stray_point_cost},
      {"far_pair_cost", far_pair_cost},
      {"falling_drop_cost", falling_drop_cost},
      {"dry_wall_cost", dry_wall_cost}};
  nlohmann::ordered_json figures;
  for (const DeviceInfo& device : devices()) {
    fmt::print("{}: {}\n", device.backend, device.description);
    if (!device.available) continue;
    const bool cpu = device.backend == "cpu";
    for (const auto& [name, measure] : benchmarks) {
      const std::string key = fmt::format("{}_{}", cpu ? "cpu" : "gpu", name);
      const double figure = measure({cpu ? Backend::cpu : Backend::cuda});
      fmt::print("  {:<28} {:.2f}\n", key, figure);
      figures[key] = figure;
    }
  }
  return figures;
}

}  // namespace
}  // namespace octosph

int main(int argc, char** argv) try {
  CLI::App app("Runs the benchmarks that this machine can");
  std::string file;
  app.add_option("--json", file, "Also write the figures to this file");
  CLI11_PARSE(app, argc, argv);
  const nlohmann::ordered_json figures = octosph::run_benchmarks();
  if (!file.empty() && !(std::ofstream(file) << figures.dump(2) << std::endl)) {
    throw octosph::Error(file + ": cannot be written");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
