#include "support/backends.h"
#include "support/scenes.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(Sealed);

using Kind = Probe::Kind;

Scene full(const Shape& shape) {
  Scene scene = liquid_alone(shape);
  scene.solids = {{"tank", shape, true}};
  return scene;
}

double mean_pressure(const Frame& frame) {
  return mean_over(frame, [&](std::size_t i) { return double(frame.pressures[i]); });
}

TEST_P(Sealed, ALightRodRisesAsItsAddedMassAllows) {
  constexpr double SPACING = 0.008;
  for (const int dimensions : {2, 3}) {
    Scene scene = full({Cylinder{{0, 0, -1}, {0, 0, 1}, 0.2}});
    scene.spacing = SPACING;
    scene.dimensions = dimensions;
    scene.gravity = {0, -2, 0};
    scene.periodic[2] = {0, 4 * SPACING};
    scene.solids.push_back(
        {.name = "rod", .shape = {Cylinder{{0.01, 0, 0}, {0.01, 0, 4 * SPACING}, 0.04}}, .density = 100});
    Simulation simulation(scene, options());
    simulation.advance(0.16);
    // Stokes' added mass, for a rod in a drum five times as wide. Drag can only slow it.
    const double rise = 2 * (1000 - 100) / (100 + 1000 * 26.0 / 24) * 0.16 * 0.16 / 2;
    EXPECT_NEAR(simulation.pose("rod").position.y / rise, 0.9, 0.1) << dimensions;
  }
}

TEST_P(Sealed, PressureIsHydrostaticAboutAMeanOfZero) {
  const Vec3 middle{0.12, 0.15, 0.12};
  for (const Shape& shape : {Shape{Box{{}, 2.0 * middle}}, Shape{Sphere{middle, 0.15}},
                             Shape{Cylinder{{0.12, 0, 0.12}, {0.12, 0.3, 0.12}, 0.11}}}) {
    SCOPED_TRACE(shape.geometry.index());
    Scene scene = full(shape);
    scene.probes = {{"top", Kind::pressure, {0.12, 0.3, 0.12}},
                    {"bottom", Kind::pressure, {0.12, 0, 0.12}},
                    {"load", Kind::force, {}, "tank"}};
    Simulation simulation(scene, options());
    EXPECT_EQ(simulation.report().left_out, 0u);
    simulation.advance(2);
    EXPECT_TRUE(simulation.statistics().sealed);

    const double half = 1000 * G * 0.15;
    const std::vector<double> read = simulation.probe_values();
    const Frame frame = simulation.frame();
    EXPECT_NEAR(mean_pressure(frame), 0, 1e-4 * half);
    EXPECT_NEAR(read[0] / half, -1, 0.1);
    EXPECT_NEAR(read[1] / half, 1, 0.1);
    EXPECT_NEAR(-read[3] / (1000 * G * double(frame.size()) * 8e-6), 1, 0.02);
    EXPECT_NEAR(mean_over(frame, [&](std::size_t i) { return frame.positions[i].y; }), middle.y, 3e-4) << "a void";
    EXPECT_LT(mean_speed(frame), 0.02 * std::sqrt(G * 0.3));
  }
}

TEST_P(Sealed, ForcesDoNotDependOnHowTheLatticeFits) {
  for (const double height : {0.197, 0.205}) {
    Scene scene = full({Box{{}, {0.2, height, 0.2}}});
    scene.solids[0].open = {"+y"};
    scene.solids.push_back({"lid", {Box{{-1, height, -1}, {1, 1, 1}}}});
    scene.probes = {{"tank", Kind::force, {}, "tank"}, {"lid", Kind::force, {}, "lid"}};
    Simulation simulation(scene, options());
    simulation.advance(1.5);
    // The floor is pushed down, and the lid sucked down, by half the weight each.
    const double weight = 1000 * G * 0.2 * 0.2 * 0.2;
    const std::vector<double> read = simulation.probe_values();
    EXPECT_NEAR(-(read[1] + read[4]) / weight, 1, 0.02) << height;
    EXPECT_NEAR(-read[4] / weight, 0.5, 0.1) << height;
  }
}

TEST_P(Sealed, TwoSpacesThatAreNotEquallyFullEachHaveAMeanOfZero) {
  Scene scene = full({Box{{}, {0.2, 0.2, 0.2}}});
  const Shape wider{Box{{1, 0, 0}, {1.204, 0.2, 0.204}}};
  scene.fluids.push_back({wider});
  scene.solids.push_back({"wider", wider, true});
  Simulation simulation(scene, options());
  simulation.advance(1);
  EXPECT_TRUE(simulation.statistics().sealed);
  EXPECT_EQ(simulation.statistics().unconverged_steps, 0u);
  const Frame frame = simulation.frame();
  EXPECT_LT(
      max_over(frame,
               [&](std::size_t i) { return std::abs(frame.pressures[i] - 1000 * G * (0.1 - frame.positions[i].y)); }),
      0.05 * 1000 * G * 0.1);
}

TEST_P(Sealed, AnOverfullBottleInAPoolKeepsItsOwnLevelOfPressure) {
  Scene scene = pool({0.24, 0.24, 0.24});
  const Box bottle{{0.06, 0.06, 0.06}, {0.18, 0.177, 0.18}};
  scene.solids.push_back(tank(bottle, "bottle"));
  scene.probes = {{"in", Kind::pressure, {0.12, 0.1185, 0.12}}, {"out", Kind::pressure, {0.03, 0.12, 0.12}}};
  Simulation simulation(scene, options());
  simulation.advance(1);
  EXPECT_FALSE(simulation.statistics().sealed);
  EXPECT_NEAR(simulation.probe_values()[0] / (1000 * G * 0.12), 0, 0.03);
  EXPECT_NEAR(simulation.probe_values()[1] / (1000 * G * 0.12), 1, 0.05);
}

TEST_P(Sealed, AGateThatOpensJoinsItToThePool) {
  Scene scene = pool({0.12, 0.24, 0.12});
  const Motion slide{.keyframes = {{0.1}, {0.5, {0.3, 0, 0}}}};
  scene.solids.push_back({.name = "gate", .shape = {Box{{-0.1, 0.099, -0.1}, {0.2, 0.101, 0.2}}}, .motion = slide});
  scene.probes = {{"p", Kind::pressure, {0.06, 0.05, 0.06}}};
  Simulation simulation(scene, options());
  simulation.advance(0.1);
  EXPECT_NEAR(simulation.probe_values()[0] / (1000 * G * 0.19), 0, 0.03);
  simulation.advance(0.9);
  EXPECT_NEAR(simulation.probe_values()[0] / (1000 * G * 0.19), 1, 0.05);
}

TEST_P(Sealed, ALidThatIsLiftedLetsAirInAndLeavesTheLiquidAtRest) {
  Scene scene = liquid_alone({Box{{}, {0.16, 0.32, 0.16}}});
  scene.solids = {tank({{}, {0.16, 0.32, 0.16}}), {"lid", {Box{{-0.1, 0.32, -0.1}, {0.26, 0.4, 0.26}}}}};
  scene.solids[0].open = {"+y"};
  scene.solids[1].motion = Motion{.velocity = {0, 0.07, 0}};
  Simulation simulation(scene, options());
  watch_until(simulation, 1, [](const Frame& frame) { ASSERT_LT(max_speed(frame), 0.3); });
  const Frame frame = simulation.frame();
  EXPECT_FALSE(simulation.statistics().sealed);
  EXPECT_NEAR(mean_over(frame, [&](std::size_t i) { return frame.positions[i].y; }) / 0.16, 1, 0.025);
}

TEST_P(Sealed, AirUnderTheLidKeepsGaugePressure) {
  Scene scene = full({Box{{}, {0.12, 0.812, 0.12}}});
  scene.fluids[0].shape = {Box{{}, {0.12, 0.8, 0.12}}};
  Simulation simulation(scene, options());
  simulation.advance(1);
  EXPECT_NEAR(mean_pressure(simulation.frame()) / (1000 * G * 0.4), 1, 0.03);
}

}  // namespace
}  // namespace octosph
