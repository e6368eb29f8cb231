#include <gmock/gmock.h>

#include "octosph/error.h"
#include "support/backends.h"
#include "support/in_a_folder.h"
#include "support/scenes.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(Openings);

constexpr double CHANNEL_LENGTH = 0.6;
constexpr double CHANNEL_DEPTH = 0.16;

Opening end_of_channel(double x, double height = 0.3) {
  return {
      .center = {x, height / 2, 2 * D}, .direction = {x == 0 ? 1.0 : -1.0, 0, 0}, .size = std::array{4 * D, height}};
}

Scene planar_channel(double speed) {
  Scene scene = pool({CHANNEL_LENGTH, CHANNEL_DEPTH, 4 * D});
  scene.dimensions = 2;
  scene.fluids[0].velocity = {speed, 0, 0};
  scene.openings = {end_of_channel(0), end_of_channel(CHANNEL_LENGTH)};
  return scene;
}

double depth_of_channel(const Frame& frame) {
  return 2 * mean_over(frame, [&](std::size_t i) { return frame.positions[i].y; });
}

double discharge_of_channel(const Frame& frame) {
  return depth_of_channel(frame) * mean_over(frame, [&](std::size_t i) { return velocity_of(frame, i).x; });
}

TEST_P(Openings, WaterRestsBetweenTwoEqualLevels) {
  Scene scene = planar_channel(0);
  for (Opening& opening : scene.openings) opening.level = {{0, CHANNEL_DEPTH}};
  Simulation simulation(scene, options());
  simulation.advance(2);
  EXPECT_NEAR(depth_of_channel(simulation.frame()), CHANNEL_DEPTH, 0.1 * D);
  EXPECT_LT(max_speed(simulation.frame()), 0.01);
}

TEST_P(Openings, AChannelCarriesItsDischargeAtItsLevelWithOrWithoutEndWalls) {
  for (const int dimensions : {2, 3}) {
    Scene scene = planar_channel(0.3);
    scene.dimensions = dimensions;
    if (dimensions == 2) scene.solids[0].open = {"-x", "+x"};
    scene.openings[0].discharge = {{0, 0.048 * (dimensions == 2 ? 1 : 4 * D)}};
    scene.openings[1].level = {{0, CHANNEL_DEPTH}};
    Simulation simulation(scene, options());
    simulation.advance(2.5);
    EXPECT_NEAR(depth_of_channel(simulation.frame()), CHANNEL_DEPTH, 0.2 * D) << dimensions;
    EXPECT_NEAR(discharge_of_channel(simulation.frame()) / 0.048, 1, 0.04) << dimensions;
  }
}

TEST_P(Openings, ADischargeFillsAndEmptiesATankByItsVolume) {
  Scene scene = planar_channel(0);
  scene.openings.pop_back();
  scene.openings[0].discharge = {{0, 0}, {1, 0.03}, {2, 0}, {3, -0.03}, {4, -0.03}, {5, 0}};
  Simulation simulation(scene, options());
  const auto volume = [&] { return double(simulation.frame().size()) * D * D; };
  const double first = volume();
  const double layer = CHANNEL_DEPTH * D;
  simulation.advance(2);
  EXPECT_NEAR(volume() - first, 0.03, layer);
  simulation.advance(3);
  EXPECT_NEAR(volume() - first, -0.03, layer);
}

TEST_P(Openings, ALevelFollowsATideBothWays) {
  Scene scene = planar_channel(0);
  scene.openings.pop_back();
  scene.openings[0].level = {{0, CHANNEL_DEPTH}, {2, 0.22}, {4, 0.22}, {6, 0.12}};
  Simulation simulation(scene, options());
  simulation.advance(4);
  EXPECT_NEAR(depth_of_channel(simulation.frame()), 0.22, 0.5 * D);
  simulation.advance(5);
  EXPECT_NEAR(depth_of_channel(simulation.frame()), 0.12, 0.5 * D);
}

TEST_P(Openings, AReservoirGivesADryChannelCriticalFlow) {
  Scene scene = planar_channel(0);
  scene.fluids.clear();
  scene.openings[0].level = {{0, 0.2}};
  scene.openings[1].pressure = {{0, 0}};
  Simulation simulation(scene, options());
  simulation.advance(2);
  const std::uint64_t before = simulation.statistics().particles_removed;
  simulation.advance(1);
  const double discharge = double(simulation.statistics().particles_removed - before) * D * D;
  EXPECT_NEAR(discharge / std::sqrt(G * std::pow(2.0 / 3 * 0.2, 3)), 1, 0.05);
}

TEST_P(Openings, TwoPressuresDrivePoiseuilleFlow) {
  constexpr double GAP = 0.24;
  constexpr double SPEED = 0.05;
  Scene scene = liquid_alone({Box{{}, {CHANNEL_LENGTH, GAP, D}}});
  scene.dimensions = 2;
  scene.gravity = {};
  scene.materials[0].viscosity = 20;
  scene.solids = {tank({{}, {CHANNEL_LENGTH, GAP, D}})};
  scene.openings = {end_of_channel(0, GAP), end_of_channel(CHANNEL_LENGTH, GAP)};
  scene.openings[0].pressure = {{0, 12 * 20 * SPEED * CHANNEL_LENGTH / (GAP * GAP)}};
  scene.openings[1].pressure = {{0, 0}};
  Simulation simulation(scene, options());
  simulation.advance(2);
  EXPECT_NEAR(mean_speed(simulation.frame()) / SPEED, 1, 0.1);
}

TEST_P(Openings, GoOnBitForBitFromACheckpoint) {
  Scene scene = planar_channel(0.3);
  scene.openings[0].level = {{0, CHANNEL_DEPTH}, {1, 0.2}};
  scene.openings[1].speed = {{0, -0.3}};
  Simulation simulation(scene, options());
  simulation.advance(0.2);
  const ScratchFolder scratch;
  simulation.save(scratch.folder / "state");
  Simulation loaded = Simulation::load(scratch.folder / "state", scene, options());
  for (Simulation* each : {&simulation, &loaded}) each->advance(0.2);
  EXPECT_EQ(loaded.state_hash(), simulation.state_hash());
}

TEST(OpeningInput, IsRefusedWithItsKeyAndCause) {
  const auto expect_refusal = [](const std::function<void(Scene&, Opening&)>& change, const std::string& message) {
    Scene scene = planar_channel(0);
    scene.openings.pop_back();
    scene.openings[0].level = {{0, CHANNEL_DEPTH}};
    change(scene, scene.openings[0]);
    EXPECT_THAT([&] { Simulation(scene, {Backend::cpu}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr(message)));
  };
  expect_refusal([](Scene&, Opening& opening) { opening.speed = {{0, 1}}; }, R"(openings.0: has "level" and "speed")");
  expect_refusal([](Scene&, Opening& opening) { opening.level.clear(); }, "openings.0: needs one of");
  expect_refusal(
      [](Scene&, Opening& opening) {
        opening.level.push_back({0, 1});
      },
      "openings.0.level: its times must increase");
  expect_refusal([](Scene&, Opening& opening) { opening.size = std::array{1.0, 1e6}; }, "openings.0.size: spans");
  expect_refusal(
      [](Scene& scene, Opening&) {
        scene.gravity = {0, 0, -G};
      },
      "openings.0.level: means nothing without gravity");
  expect_refusal([](Scene&, Opening& opening) { opening.center.x = -D; },
                 "openings.0.center: a wall stands just before");
}

}  // namespace
}  // namespace octosph
