#include <cmath>

#include "support/backends.h"
#include "support/scenes.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(Friction);

constexpr double SPACING = 0.01;
constexpr double SIDE = 4 * SPACING;
constexpr double DEPTH = 20 * SPACING;

// An endless layer on a floor, with a force probe on that.
Scene layer() {
  Scene scene = liquid_alone({Box{{}, {SIDE, DEPTH, SIDE}}}, SPACING);
  scene.periodic = {Interval{0, SIDE}, std::nullopt, Interval{0, SIDE}};
  scene.solids = {{"floor", {Box{{-1, -1, -1}, {1, 0, 1}}}}};
  scene.probes = {{"drag", Probe::Kind::force, {}, "floor"}};
  return scene;
}

Vec3 mean_velocity(const Frame& frame) {
  return mean_over(frame, [&](std::size_t i) { return velocity_of(frame, i); });
}

TEST_P(Friction, AMovingSurfaceGivesCouettesLine) {
  Scene scene = layer();
  scene.gravity = {};
  scene.materials[0].viscosity = 10;
  scene.solids.push_back({"belt", {Box{{-1, DEPTH, -1}, {1, 1, 1}}}});
  scene.solids[1].surface_velocity = {0.03, 5, -0.04};  // The part across the face does nothing.
  Simulation simulation(scene, options());
  simulation.advance(3);

  const Vec3 belt{0.03, 0, -0.04};
  const Frame frame = simulation.frame();
  const auto error = [&](std::size_t i) {
    return length(velocity_of(frame, i) - belt * (frame.positions[i].y / DEPTH));
  };
  EXPECT_LT(max_over(frame, error), 0.02 * length(belt));
  Vec3 drag;
  for (int reading = 0; reading < 100; ++reading) {
    simulation.advance(0.01);
    const std::vector<double> force = simulation.probe_values();
    drag += Vec3{force[0], force[1], force[2]} / 100;
  }
  for (const int axis : {0, 2}) EXPECT_NEAR(drag[axis] / (10 * belt[axis] / DEPTH * SIDE * SIDE), 1, 0.03);
}

TEST_P(Friction, FreeSlipKeepsMomentumAndNoSlipTakesMost) {
  const auto speed_left = [&](Slip slip, double viscosity) {
    Scene scene = layer();
    scene.fluids[0].velocity = {2, 0, 0};
    scene.materials[0].viscosity = viscosity;
    scene.solids[0].slip = slip;
    Simulation simulation(scene, options());
    simulation.advance(0.5);
    return mean_velocity(simulation.frame()).x / 2;
  };
  EXPECT_NEAR(speed_left(Slip::free, 1), 1, 1e-4);
  EXPECT_LT(1 - speed_left(Slip::automatic, 0.001), 0.3 * (1 - speed_left(Slip::none, 0.001)));
  EXPECT_NEAR(speed_left(Slip::automatic, 0), 1, 1e-4);
}

TEST_P(Friction, FastWaterFollowsTheLawOfTheWall) {
  for (const double speed : {0.5, 3.0}) {
    Scene scene = layer();
    scene.fluids[0].velocity = {speed, 0, 0};
    // The logarithmic law, u+ = ln(y+) / 0.41 + 5, at the first particles.
    double friction_speed = speed / 20;
    for (int round = 0; round < 20; ++round) {
      friction_speed = speed / (std::log(friction_speed * SPACING / 2 / 1e-6) / 0.41 + 5);
    }
    const double drag = 1000 * friction_speed * friction_speed * SIDE * SIDE;
    Simulation simulation(scene, options());
    EXPECT_NEAR(simulation.probe_values()[0] / drag, 1, 0.12);
    simulation.advance(0.02);
    const double lost = (speed - mean_velocity(simulation.frame()).x) * 1000 * SIDE * DEPTH * SIDE;
    EXPECT_NEAR(lost / (drag * 0.02), 1, 0.12);
  }
}

}  // namespace
}  // namespace octosph
