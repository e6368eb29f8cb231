// Discharge and volume probes, and probes that ride on a solid.
#include <fstream>
#include <numbers>
#include <random>

#include "support/backends.h"
#include "support/in_a_folder.h"
#include "support/scenes.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(FlowProbes);

constexpr double PARTICLE_VOLUME = D * D * D;

Probe discharge_through(std::string name, const CrossSection& section, std::string on = {}) {
  return {.name = std::move(name), .kind = Probe::Kind::discharge, .section = section, .on = std::move(on)};
}

Probe volume_in(std::string name, const Shape& shape, std::string on = {}) {
  return {.name = std::move(name), .kind = Probe::Kind::volume, .shape = shape, .on = std::move(on)};
}

/// Steps to `end`, and returns the integral of each probe over those steps.
std::vector<double> integrals_until(Simulation& simulation, double end) {
  std::vector<double> integrals(simulation.probe_columns().size());
  while (simulation.time() < end) {
    const double start = simulation.time();
    simulation.step(end);
    const std::vector<double> values = simulation.probe_values();
    for (std::size_t i = 0; i < values.size(); ++i) integrals[i] += (simulation.time() - start) * values[i];
  }
  return integrals;
}

double volume_beyond(const Frame& frame, double x) {
  return PARTICLE_VOLUME * double(std::ranges::count_if(frame.positions, [&](Vec3 at) { return at.x > x; }));
}

Scene uniform_stream(Vec3 velocity) {
  Scene scene = liquid_alone({Box{{}, Vec3{8, 12, 12} * D}});
  scene.gravity = {};
  scene.periodic = {Interval{0, 8 * D}, Interval{0, 12 * D}, Interval{0, 12 * D}};
  scene.fluids[0].velocity = velocity;
  return scene;
}

TEST_P(FlowProbes, AUniformStreamGivesAreaTimesSpeedInEveryStep) {
  Scene scene = uniform_stream({0.7, 0.2, 0});
  const Vec3 center = Vec3{0.3, 6.2, 5.9} * D;
  scene.probes = {discharge_through("whole", {center, {1, 0, 0}, {}, {{12 * D, 12 * D}}}),
                  discharge_through("too_large", {center, {3, 0, 0}, {}, {{1, 1}}}),
                  discharge_through("part", {center, {-1, 0, 0}, {}, {{5.5 * D, 3.3 * D}}}),
                  discharge_through("round", {center, {1, 0, 0}, 4 * D}),
                  discharge_through("level", {center, {0, 1, 0}, {}, {{1, 4.5 * D}}})};
  const std::array expected{0.7 * 144, 0.7 * 144, -0.7 * 5.5 * 3.3, 0.7 * 16 * std::numbers::pi, 0.2 * 8 * 4.5};
  Simulation simulation(scene, options());
  for (int step = 0; step < 12; ++step) {
    const std::vector<double> values = simulation.probe_values();
    for (std::size_t i = 0; i < values.size(); ++i)
      EXPECT_NEAR(values[i] / (D * D) / expected[i], 1, i == 3 ? 0.03 : 0.002) << i << " in step " << step;
    simulation.step();
  }
}

TEST_P(FlowProbes, ADamBreaksDischargeAddsUpToWhatLiesBeyond) {
  Scene scene = small_dam_break();
  constexpr double X = 14.2 * D;
  scene.probes = {discharge_through("q", {{X, 12.5 * D, 3 * D}, {1, 0, 0}, {}, {{6 * D, 25 * D}}}),
                  volume_in("beyond", {Box{{X, 0, 0}, Vec3{50, 25, 6} * D}}), volume_in("all", scene.solids[0].shape)};
  Simulation simulation(scene, options());
  const double passed = integrals_until(simulation, 0.5)[0];
  const double beyond = volume_beyond(simulation.frame(), X);
  EXPECT_GT(beyond, 400 * PARTICLE_VOLUME);
  EXPECT_NEAR(passed / beyond, 1, 0.005);
  EXPECT_NEAR(simulation.probe_values()[1] / beyond, 1, 0.005);
  EXPECT_NEAR(simulation.probe_values()[2] / PARTICLE_VOLUME, 720, 0.1);
}

TEST_P(FlowProbes, SectionsOnAnEmitterAndASinkSeeAllOfTheJet) {
  Scene scene{.spacing = D, .duration = 1};
  scene.emitters = {{.center = {}, .direction = {0, -1, 0}, .radius = 3 * D, .speed = {{0, 1}}, .end = 0.2}};
  scene.sinks = {{{Box{{-1, -1, -1}, {1, -10 * D, 1}}}}};
  scene.probes = {discharge_through("nozzle", {{}, {0, -1, 0}, 3 * D}),
                  discharge_through("slanted", {{0, -5 * D, 0}, {0.4, -1, 0.2}, 6 * D}),
                  discharge_through("sink", {{0, -10 * D, 0}, {0, -1, 0}, 5 * D})};
  Simulation simulation(scene, options());
  const std::vector<double> passed = integrals_until(simulation, 0.5);
  const auto emitted = double(simulation.statistics().particles_emitted);
  ASSERT_EQ(simulation.statistics().particles, 0);
  ASSERT_GT(emitted, 250);
  for (const double volume : passed) EXPECT_NEAR(volume / PARTICLE_VOLUME / emitted, 1, 0.003);
}

TEST_P(FlowProbes, AShapeUnderWaterHoldsItsOwnVolume) {
  const ScratchFolder scratch;
  const std::filesystem::path file = scratch.folder / "octahedron.obj";
  std::ofstream(file) << "v 1 0 0\nv -1 0 0\nv 0 1 0\nv 0 -1 0\nv 0 0 1\nv 0 0 -1\n"
                         "f 1 3 5\nf 3 2 5\nf 2 4 5\nf 4 1 5\nf 3 1 6\nf 2 3 6\nf 4 2 6\nf 1 4 6\n";
  Scene scene = pool(Vec3{18, 18, 18} * D);
  std::mt19937 random(7);
  const auto between = [&](double low, double high) { return std::uniform_real_distribution(low, high)(random); };
  const auto vector_between = [&](double low, double high) {
    return Vec3{between(low, high), between(low, high), between(low, high)};
  };
  constexpr double PI = std::numbers::pi;
  const std::array<std::pair<Shape, double>, 4> units{{{{Box{{-0.6, -0.6, -0.6}, {0.6, 0.6, 0.6}}}, 1.728},
                                                       {{Sphere{{}, 1}}, 4 * PI / 3},
                                                       {{Cylinder{{-0.6, 0, 0}, {0.6, 0, 0}, 0.8}}, PI * 0.64 * 1.2},
                                                       {{Mesh{file}}, 4.0 / 3}}};
  std::vector<double> expected;
  for (std::size_t index = 0; index < 12; ++index) {
    auto [shape, volume] = units[index % 4];
    shape.scale = vector_between(6 * D, 7 * D);
    shape.rotate = index == 0 ? Vec3{} : vector_between(0, 360);
    shape.translate = vector_between(8.5 * D, 9.5 * D);
    scene.probes.push_back(volume_in("v" + std::to_string(index), shape));
    expected.push_back(volume * shape.scale.x * shape.scale.y * shape.scale.z);
  }
  // Dividing the particles on a mesh's faces rounds its edges outwards, which adds 1.5 % to so small an octahedron.
  const std::vector<double> volumes = Simulation(scene, options()).probe_values();
  for (std::size_t i = 0; i < volumes.size(); ++i)
    EXPECT_NEAR(volumes[i] / expected[i], 1, i % 4 == 3 ? 0.02 : 0.015) << i;
}

TEST_P(FlowProbes, ProbesRideOnAMovingTank) {
  constexpr double DEPTH = 8 * D;
  Scene scene = pool({8 * D, DEPTH, 8 * D});
  scene.solids[0].motion = Motion{.velocity = {1.5, 0.5, 0}};
  scene.fluids[0].velocity = scene.solids[0].motion->velocity;
  const Vec3 floor{4 * D, 0, 4 * D};
  using enum Probe::Kind;
  scene.probes = {{.name = "p", .kind = pressure, .point = floor, .on = "tank"},
                  {.name = "h", .kind = height, .point = floor, .on = "tank"},
                  {.name = "e", .kind = elevation, .point = floor, .on = "tank"},
                  volume_in("v", {Box{{}, {4 * D, 1, 8 * D}}}, "tank"),
                  discharge_through("q", {floor, {1, 0, 0}, 1}, "tank"),
                  {.name = "u", .kind = velocity, .point = floor + Vec3{0, 4 * D, 0}, .on = "tank"}};
  Simulation simulation(scene, options());
  simulation.advance(0.3);
  const std::vector<double> values = simulation.probe_values();
  EXPECT_NEAR(values[0] / (1000 * G * DEPTH), 1, 0.04);
  EXPECT_NEAR(values[1] / DEPTH, 1, 0.02);
  EXPECT_NEAR(values[2], DEPTH + 0.5 * 0.3, 0.2 * D);
  EXPECT_NEAR(values[3] / PARTICLE_VOLUME, 256, 2);
  EXPECT_NEAR(values[4] / (1.5 * DEPTH * 8 * D), 0, 0.01);
  EXPECT_NEAR(values[5], 1.5, 0.02);
}

TEST_P(FlowProbes, AHeightGaugeTurnsWithItsSolid) {
  Scene scene = pool({24 * D, 8 * D, 6 * D});
  const Vec3 foot{12 * D, 0, 3 * D};
  const Motion tilted{.keyframes = {{.rotate = {0, 0, 40}}}, .pivot = foot};
  scene.solids.push_back({.name = "frame", .shape = {Sphere{{12 * D, 40 * D, 3 * D}, 2 * D}}, .motion = tilted});
  scene.probes = {{.name = "h", .kind = Probe::Kind::height, .point = foot, .on = "frame"}};
  EXPECT_NEAR(Simulation(scene, options()).probe_values()[0] / D, 8 / std::cos(40 * std::numbers::pi / 180), 0.15);
}

TEST_P(FlowProbes, TheyChangeNothingAndGoOnFromACheckpoint) {
  Scene scene = small_dam_break();
  scene.emitters = {{.center = Vec3{13, 4, 3} * D, .direction = {1, 0, 0}, .radius = 2 * D, .speed = {{0, 2}}}};
  Simulation plain(scene, options());
  scene.probes = {discharge_through("q", {Vec3{13, 4, 3} * D, {1, 0, 0}, 1}), volume_in("v", {Sphere{{}, 9 * D}})};
  Simulation measured(scene, options());
  const ScratchFolder scratch;
  for (int round = 0; round < 5; ++round) {
    measured.save(scratch.folder / "state");
    Simulation loaded = Simulation::load(scratch.folder / "state", scene, options());
    for (int step = 0; step < 3; ++step) {
      ASSERT_EQ(loaded.probe_values(), measured.probe_values());
      for (Simulation* simulation : {&plain, &measured, &loaded}) simulation->step();
    }
  }
  EXPECT_EQ(measured.state_hash(), plain.state_hash());

  // A section that the checkpoint does not know starts afresh.
  scene.probes[0].section.center.x = 40 * D;
  EXPECT_EQ(Simulation::load(scratch.folder / "state", scene, options()).probe_values()[0], 0);
}

}  // namespace
}  // namespace octosph
