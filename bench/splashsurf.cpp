// Meshing a million particles on the CPU against splashsurf, both with cubes of half a spacing.
#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "embedded.h"
#include "octosph/simulation.h"
#include "octosph/surface.h"
#include "peer_script.h"
#include "suites.h"

namespace octosph {
namespace {

// The speed scene's block, jittered and sheared into waves, which keeps its density.
Frame wavy_block(const Scene& scene) {
  Frame frame = Simulation(scene, {Backend::cpu}).frame();
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> jitter(-0.2 * scene.spacing, 0.2 * scene.spacing);
  for (Vec3& at : frame.positions) {
    at += Vec3{0.1 + 0.05 * std::sin(40 * at.y), 0.05 + 0.04 * std::sin(30 * at.z), 0};
    at += Vec3{jitter(engine), jitter(engine), jitter(engine)};
  }
  return frame;
}

double meshing_speedup(const PeerScript& script) {
  constexpr int TURNS = 3;
  const Scene scene = Scene::parse(embedded::SPEED_DAM_BREAK);
  const Frame frame = wavy_block(scene);
  const int threads = omp_get_max_threads();
  write_file(script.folder() / "positions.f64", as_characters(std::as_bytes(std::span(frame.positions))));
  const nlohmann::json peer = script.run({{"spacing", scene.spacing}, {"threads", threads}, {"turns", TURNS}});

  const SurfaceMesher mesher(scene, {}, threads);
  std::size_t triangles = 0;
  std::array<double, TURNS> seconds{};
  for (double& turn : seconds) turn = seconds_for([&] { triangles = mesher.mesh(frame).triangles.size(); });
  std::ranges::sort(seconds);
  fmt::print("    {} particles: splashsurf {:.2f} s for {} triangles, OctoSPH {:.2f} s for {}\n", frame.size(),
             double(peer.at("seconds")), std::size_t(peer.at("triangles")), seconds[TURNS / 2], triangles);
  return double(peer.at("seconds")) / seconds[TURNS / 2];
}

}  // namespace

void measure_against_splashsurf(Figures& figures) {
  PeerScript::measure(figures, "mesh_vs_splashsurf", embedded::SPLASHSURF_SCRIPT, meshing_speedup);
}

}  // namespace octosph
