// The CPU back end against SPlisHSPlasH's DFSPH, which a Python script runs.
#include <fmt/core.h>
#include <omp.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "embedded.h"
#include "io/file.h"
#include "octosph/error.h"
#include "octosph/simulation.h"
#include "suites.h"
#include "temporary_folder.h"

namespace octosph {
namespace {

namespace fs = std::filesystem;

constexpr const char* FIGURE = "cpu_dam_break_vs_splishsplash";
constexpr const char* SCRIPT_FILE = "splishsplash_dam_break.py";
constexpr const char* LOG_FILE = "log.txt";

// The speed scene's block. Its tank is half as long, so that a short run includes the wave's impact on the far wall.
constexpr double SPACING = 0.0093;
constexpr std::array<int, 3> COUNTS{43, 32, 72};
constexpr std::array<double, 3> TANK{0.8, 0.5, COUNTS[2] * SPACING};
constexpr double DURATION = 0.3;

// Of the centers of mass at the end. Flows that differ more are not the same work.
constexpr double MOST_DISAGREEMENT = 0.1;

Scene dam_break() {
  Scene scene;
  scene.spacing = SPACING;
  scene.duration = DURATION;
  scene.fluids = {{{Box{{}, {COUNTS[0] * SPACING, COUNTS[1] * SPACING, COUNTS[2] * SPACING}}}}};
  scene.solids = {{"", {Box{{}, {TANK[0], TANK[1], TANK[2]}}}, true}};
  return scene;
}

std::string python() {
  const char* named = std::getenv("OCTOSPH_BENCH_PYTHON");
  return named != nullptr ? named : "python3";
}

bool run_script(const fs::path& folder, const std::string& arguments) {
  const std::string command = fmt::format(R"("{}" "{}" {} >"{}" 2>&1)", python(), (folder / SCRIPT_FILE).string(),
                                          arguments, (folder / LOG_FILE).string());
  return std::system(command.c_str()) == 0;
}

std::string last_line_of_log(const fs::path& folder) {
  std::ifstream log(folder / LOG_FILE);
  std::string last;
  for (std::string line; std::getline(log, line);) last = line;
  return last;
}

nlohmann::json run_peer(const Scene& scene, int threads, const fs::path& folder) {
  const Material& water = scene.materials.front();
  const nlohmann::json description{{"spacing", scene.spacing},
                                   {"counts", COUNTS},
                                   {"tank", TANK},
                                   {"duration", scene.duration},
                                   {"tolerance", scene.solver.tolerance},
                                   {"kinematic_viscosity", water.viscosity / water.density},
                                   {"threads", threads}};
  write_file(folder / "case.json", description.dump());
  if (!run_script(folder, '"' + folder.string() + '"')) throw Error("SPlisHSPlasH failed: " + last_line_of_log(folder));
  return nlohmann::json::parse(std::ifstream(folder / "result.json"));
}

void check_same_flow(const Frame& frame, const nlohmann::json& peer) {
  double mean_x = 0;
  for (const Vec3& position : frame.positions) mean_x += position.x / double(frame.size());
  if (peer.at("particles") == frame.size() && std::abs(double(peer.at("mean_x")) / mean_x - 1) < MOST_DISAGREEMENT) {
    return;
  }
  throw Error(fmt::format("SPlisHSPlasH ran another flow: {}, against {} particles with a mean x of {:.3f}",
                          peer.dump(), frame.size(), mean_x));
}

double speedup(const fs::path& folder) {
  const Scene scene = dam_break();
  const int threads = omp_get_max_threads();
  const nlohmann::json peer = run_peer(scene, threads, folder);
  Simulation simulation(scene, {Backend::cpu, threads});
  const double seconds = seconds_for([&] { simulation.advance(scene.duration); });
  check_same_flow(simulation.frame(), peer);
  return double(peer.at("wall_per_simulated_second")) / (seconds / scene.duration);
}

}  // namespace

void measure_against_splishsplash(Figures& figures) {
  if (!figures.wants(FIGURE)) return;
  const TemporaryFolder folder;
  write_file(folder.path() / SCRIPT_FILE, embedded::SPLISHSPLASH_SCRIPT);
  if (run_script(folder.path(), "")) {
    figures.record(FIGURE, [&] { return speedup(folder.path()); });
  } else {
    figures.skip(FIGURE, fmt::format("{} cannot import pysplishsplash: {}", python(), last_line_of_log(folder.path())));
  }
}

}  // namespace octosph
