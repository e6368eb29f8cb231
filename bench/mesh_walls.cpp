// What walls that are meshes cost.
#include "mesh_files.h"
#include "octosph/simulation.h"
#include "simulation/starting.h"
#include "suites.h"
#include "temporary_folder.h"

namespace octosph {
namespace {

constexpr double COARSE_TRIANGLES = 5'000;
constexpr double FINE_TRIANGLES = 500'000;

// A cup that is carried and tilted, with 11,000 particles on the CPU and 300,000 on a GPU.
double mesh_cup_cost(const Target& target) {
  constexpr double RADIUS = 0.04;
  constexpr double HEIGHT = 0.1;
  const TemporaryFolder folder;
  write_cup(folder.path() / "cup.obj", RADIUS, HEIGHT);
  Scene scene;
  scene.spacing = target.slow ? 0.003 : 0.001;
  scene.duration = 1;
  scene.fluids = {{{Cylinder{{}, {0, 0.6 * HEIGHT, 0}, RADIUS - 0.2 * scene.spacing}}}};
  const Motion carried{.keyframes = {{0}, {1, {0.1, 0, 0}, {0, 0, 40}}}};
  scene.solids = {{.name = "", .shape = {Cylinder{{}, {0, HEIGHT, 0}, RADIUS}}, .container = true, .open = {"to"}}};
  scene.solids[0].motion = carried;
  Simulation primitive(scene, target.options);
  scene.solids = {{"", {Mesh{folder.path() / "cup.obj"}}}};
  scene.solids[0].motion = carried;
  Simulation mesh(scene, target.options);
  return step_cost_ratio(mesh, primitive);
}

// With 40,000 particles.
Scene ring_under_water(const TemporaryFolder& folder, double triangles) {
  write_ring(folder.path() / "ring.obj", triangles);
  Scene scene;
  scene.spacing = 0.025;
  scene.duration = 1;
  scene.fluids = {{{Box{{}, {1, 0.7, 1}}}}};
  scene.solids = {{"", {Box{{}, {1, 1, 1}}}, true}, {"", {Mesh{folder.path() / "ring.obj"}}}};
  return scene;
}

double fine_mesh_cost(const Target& target) {
  const TemporaryFolder folder;
  Simulation coarse(ring_under_water(folder, COARSE_TRIANGLES), target.options);
  Simulation fine(ring_under_water(folder, FINE_TRIANGLES), target.options);
  return step_cost_ratio(fine, coarse);
}

double seconds_to_start_beside_fine_mesh() {
  const TemporaryFolder folder;
  const Scene scene = ring_under_water(folder, FINE_TRIANGLES);
  return seconds_for([&] { start_simulation(scene, {Backend::cpu, 1}, {}); });
}

}  // namespace

void measure_mesh_walls(Figures& figures, const Target& target) {
  figures.add(target.prefix + "mesh_cup_cost", [&] { return mesh_cup_cost(target); });
  figures.add(target.prefix + "fine_mesh_cost", [&] { return fine_mesh_cost(target); });
  if (target.options.backend == Backend::cpu) figures.add("cpu_fine_mesh_start_s", seconds_to_start_beside_fine_mesh);
}

}  // namespace octosph
