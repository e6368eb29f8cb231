// Each figure is a ratio of two times, taken in turn.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <chrono>
#include <fstream>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <random>

#include "octosph/error.h"
#include "octosph/neighbor_search.h"
#include "octosph/simulation.h"
#include "tree/host_tree.h"

namespace octosph {
namespace {

using Work = std::function<void()>;

struct Target {
  BackendOptions options;
  bool slow = false;  // A CPU does the work, so scenes are small.
};

double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The median of several turns, after one to warm up. Long turns vary less, so fewer are taken.
double cost_ratio(const Work& work, const Work& baseline) {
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

void add_dam_break(Scene& scene, Vec3 corner) {
  scene.fluids.push_back({{Box{corner, corner + Vec3{0.4, 0.3, 0.6}}}});
  scene.solids.push_back({"", {Box{corner, corner + Vec3{1.6, 0.7, 0.6}}}, true});
}

// About 21,000 particles on the CPU and a million on a GPU, at a fixed step and fixed rounds, so that steps compare.
Scene dam_break(const Target& target) {
  Scene scene;
  scene.spacing = target.slow ? 0.015 : 0.004;
  scene.duration = 1;
  scene.solver = {.fixed_step = 0.05 * scene.spacing, .min_iterations = 5, .max_iterations = 5};
  add_dam_break(scene, {});
  return scene;
}

double cost_of_change(const Target& target, const std::function<void(Scene&)>& change) {
  Scene scene = dam_break(target);
  Simulation baseline(scene, target.options);
  change(scene);
  Simulation changed(scene, target.options);
  return step_cost_ratio(changed, baseline);
}

std::vector<Vec3> million_points(double low, double high) {
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> coordinate(low, high);
  std::vector<Vec3> points(1'000'000);
  for (Vec3& point : points) point = {coordinate(engine), coordinate(engine), coordinate(engine)};
  return points;
}

double stray_point_cost(const Target& target) {
  std::vector<Vec3> points = million_points(8000, 8001);
  points.emplace_back();
  NeighborSearch search(target.options);
  return cost_ratio([&] { search.find(points, 0.02); }, [&] { search.find(std::span(points).first(1'000'000), 0.02); });
}

double far_pair_cost(const Target& target) {
  return cost_of_change(target, [](Scene& scene) { add_dam_break(scene, {10'000, 0, 0}); });
}

// Where a drop is, and as fast as it is, after falling for a minute.
double falling_drop_cost(const Target& target) {
  return cost_of_change(target, [](Scene& scene) {
    scene.fluids.push_back({{Sphere{{2, -17'658, 0}, 3 * scene.spacing}}, "water", {0, -588.6, 0}});
  });
}

// A finely tessellated ellipsoid in the dry part of the tank, and a hall 100 m wide around it all.
double dry_wall_cost(const Target& target) {
  return cost_of_change(target, [](Scene& scene) {
    scene.solids.push_back({"", {Sphere{{}, 0.2}, {1, 1.5, 1.2}, {}, {1.3, 0.35, 0.3}}});
    scene.solids.push_back({"", {Box{{-50, -50, -50}, {50, 50, 50}}}, true});
  });
}

// 200 boxes that bob and jostle on a million particles, or 30,000 on the CPU. Both runs choose their own steps.
double floating_boxes_cost(const Target& target) {
  Scene scene;
  scene.spacing = target.slow ? 0.032 : 0.01;
  scene.duration = 1;
  scene.fluids = {{{Box{{}, {3.2, 0.2, 1.6}}}}};
  scene.solids = {{"", {Box{{}, {3.2, 1, 1.6}}}, true}};
  Simulation baseline(scene, target.options);
  for (int row = 0; row < 10; ++row) {
    for (int column = 0; column < 20; ++column) {
      const Vec3 center{0.16 * (column + 0.5), 0.2, 0.16 * (row + 0.5)};
      const Shape box{Box{{-0.05, -0.03, -0.05}, {0.05, 0.03, 0.05}}, {1, 1, 1}, {0, 7.0 * (row + column), 0}, center};
      scene.solids.push_back(
          {.name = "", .shape = box, .density = 200 + 60 * row, .velocity = {0.01 * (row - 5), 0, 0}});
    }
  }
  Simulation with_boxes(scene, target.options);
  return cost_ratio([&] { with_boxes.advance(0.25); }, [&] { baseline.advance(0.25); });
}

double host_tree_cost(const Target& target) {
  BackendOptions options = target.options;
  Simulation baseline(dam_break(target), options);
  options.tree = TreeBuilder::host;
  Simulation with_host_tree(dam_break(target), options);
  return step_cost_ratio(with_host_tree, baseline);
}

void list_depth_first(const HostTree& tree, const HostNode& node, std::vector<std::uint32_t>& order) {
  for (std::uint32_t at = node.particle; at != NO_NUMBER; at = tree.next_in_leaf(at)) order.push_back(at);
  if (node.is_leaf()) return;
  for (const std::uint32_t child : node.children) list_depth_first(tree, tree.nodes()[child], order);
}

// Plain insertion in random order into a new tree, to the build that a step makes. That one has its order from before
// the points moved, each by up to a fifth of a spacing along each axis.
double host_tree_speedup() {
  std::vector<Vec3> points = million_points(0, 100);
  HostTree tree;
  tree.build_by_insertion(points);
  std::vector<std::uint32_t> order;
  list_depth_first(tree, tree.nodes()[0], order);
  const std::vector<Vec3> moves = million_points(-0.2, 0.2);
  std::transform(points.begin(), points.end(), moves.rbegin(), points.begin(), std::plus());
  std::vector<Vec3> in_last_order(points.size());
  std::ranges::transform(order, in_last_order.begin(), [&](std::uint32_t i) { return points[i]; });
  return cost_ratio([&] { HostTree().build_by_plain_insertion(points); },
                    [&] { tree.build_by_insertion(in_last_order); });
}

nlohmann::ordered_json run_benchmarks(const std::string& only) {
  nlohmann::ordered_json figures;
  const auto record = [&](const std::string& name, const auto& measure) {
    if (name.find(only) == std::string::npos) return;
    const double figure = measure();
    fmt::print("  {:<28} {:.2f}\n", name, figure);
    figures[name] = figure;
  };
  const std::map<std::string, std::pair<Backend, std::string>> backends_and_prefixes{
      {"cuda", {Backend::cuda, "gpu_"}}, {"d3d11", {Backend::d3d11, "d3d11_"}}, {"cpu", {Backend::cpu, "cpu_"}}};
  for (const DeviceInfo& device : devices()) {
    fmt::print("{}: {}\n", device.backend, device.description);
    if (!device.available) continue;
    const auto& [backend, prefix] = backends_and_prefixes.at(device.backend);
    const Target target{{backend}, backend == Backend::cpu || device.description.find("software") != std::string::npos};
    record(prefix + "stray_point_cost", [&] { return stray_point_cost(target); });
    record(prefix + "far_pair_cost", [&] { return far_pair_cost(target); });
    record(prefix + "falling_drop_cost", [&] { return falling_drop_cost(target); });
    record(prefix + "dry_wall_cost", [&] { return dry_wall_cost(target); });
    record(prefix + "floating_boxes_cost", [&] { return floating_boxes_cost(target); });
    record(prefix + "host_tree_cost", [&] { return host_tree_cost(target); });
  }
  record("host_tree_speedup", host_tree_speedup);
  if (figures.empty()) throw InputError(fmt::format("no figure of this machine has \"{}\" in its name", only));
  return figures;
}

}  // namespace
}  // namespace octosph

int main(int argc, char** argv) try {
  CLI::App app("Runs the benchmarks that this machine can");
  std::string file;
  app.add_option("--json", file, "Also write the figures to this file");
  std::string only;
  app.add_option("--only", only, "Measure only the figures with this in their names");
  CLI11_PARSE(app, argc, argv);
  const nlohmann::ordered_json figures = octosph::run_benchmarks(only);
  if (!file.empty() && !(std::ofstream(file) << figures.dump(2) << std::endl)) {
    throw octosph::Error(file + ": cannot be written");
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
