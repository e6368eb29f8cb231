// What `check` costs at ten times a usual mesh or particle count. Growth in proportion gives 10.
#include <algorithm>
#include <cmath>
#include <ctime>

#include "mesh_files.h"
#include "octosph/simulation.h"
#include "suites.h"
#include "temporary_folder.h"

namespace octosph {
namespace {

constexpr double USUAL_TRIANGLES = 100'000;
constexpr double USUAL_PARTICLES = 200'000;

Scene ring_in_a_tank(const std::filesystem::path& ring, double triangles, double particles) {
  write_ring(ring, triangles);
  Scene scene;
  scene.spacing = 1 / std::cbrt(particles);
  scene.duration = 1;
  scene.fluids = {{{Box{{}, {1, 1, 1}}}}};
  scene.solids = {{"", {Box{{}, {1, 2, 1}}}, true}, {"", {Mesh{ring}}}};
  return scene;
}

// The least of two turns. Processor time leaves out waiting, for the disk or for other programs.
double processor_time_to_check(const Scene& scene) {
  double least = HUGE_VAL;
  for (int turn = 0; turn < 2; ++turn) {
    const std::clock_t start = std::clock();
    check(scene, {Backend::cpu});
    least = std::min(least, double(std::clock() - start));
  }
  return least;
}

double set_up_cost(double times_the_triangles, double times_the_particles) {
  const TemporaryFolder folder;
  const Scene usual = ring_in_a_tank(folder.path() / "usual.obj", USUAL_TRIANGLES, USUAL_PARTICLES);
  const Scene large = ring_in_a_tank(folder.path() / "large.obj", times_the_triangles * USUAL_TRIANGLES,
                                     times_the_particles * USUAL_PARTICLES);
  return processor_time_to_check(large) / processor_time_to_check(usual);
}

}  // namespace

void measure_set_up(Figures& figures) {
  figures.add("set_up_10x_triangles_cost", [] { return set_up_cost(10, 1); });
  figures.add("set_up_10x_particles_cost", [] { return set_up_cost(1, 10); });
  figures.add("set_up_10x_both_cost", [] { return set_up_cost(10, 10); });
}

}  // namespace octosph
