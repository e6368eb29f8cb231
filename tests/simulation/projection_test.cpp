// What docs/method.md claims of the pressure solve.
#include <numbers>
#include <random>

#include "support/backends.h"
#include "support/scenes.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(Projection);

constexpr double ATMOSPHERE = 101'325;

double kinetic_energy(const Frame& frame) {
  return mean_over(frame, [&](std::size_t i) { return dot(velocity_of(frame, i), velocity_of(frame, i)) / 2; });
}

// A jittered ball, whose velocities are a random linear flow plus noise.
Points stirred_ball(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto number = [&] { return double(random()) / 0x1p31 - 1; };
  const auto vector = [&] { return Vec3{number(), number(), number()}; };
  const std::array slopes{vector(), vector(), vector()};
  const double jitter = 0.15 * (1 + number());
  const double noise = 0.05 * (1 + number());
  Points points;
  for (int index = 0; index < 12 * 12 * 12; ++index) {
    const auto [yz, x] = std::div(index, 12);
    const auto [z, y] = std::div(yz, 12);
    const Vec3 place = D * (Vec3{x - 5.5, y - 5.5, z - 5.5} + jitter * vector());
    if (length(place) > 6 * D) continue;
    points.positions.push_back(place);
    points.velocities.push_back(5 * Vec3{dot(slopes[0], place), dot(slopes[1], place), dot(slopes[2], place)} +
                                noise * vector());
  }
  return points;
}

TEST_P(Projection, TakesEnergyFromAnyFlowAtAnyStep) {
  for (std::uint32_t seed = 0; seed < 6; ++seed) {
    for (const double step : {1e-4, 1e-3, 1e-2}) {
      Scene scene = liquid_alone({stirred_ball(seed)});
      scene.gravity = {};
      scene.solver.fixed_step = step;
      Simulation simulation(scene, options());
      const double start = kinetic_energy(simulation.frame());
      for (int done = 0; done < 20; ++done) {
        simulation.step();
        ASSERT_LT(kinetic_energy(simulation.frame()), start) << "seed " << seed << ", step " << step;
      }
    }
  }
}

TEST_P(Projection, AThickLiquidThatStrikesWaterGainsNoEnergy) {
  for (const double viscosity : {30.0, 1e3, 1e5}) {
    for (const double distance : {4 * D, 6 * D, 8 * D}) {
      Scene scene = liquid_alone({Sphere{{}, 4.5 * D}});
      scene.gravity = {};
      scene.materials.push_back({"thick", 1000, viscosity});
      scene.fluids[0].velocity = {1.5, 0, 0};
      scene.fluids.push_back({{Sphere{{distance, D, 0}, 3 * D}}, "thick", {-1.5, 0, 0}});
      Simulation simulation(scene, options());
      const double start = kinetic_energy(simulation.frame());
      for (int done = 0; done < 12; ++done) {
        simulation.step();
        ASSERT_LT(kinetic_energy(simulation.frame()), 1.01 * start) << viscosity << " Pa s, at " << distance;
      }
    }
  }
}

// Neither lies on the other's way, and they close by ten spacings in the longest step.
TEST_P(Projection, DropsCollideAlikeHoweverFastTheyFallTogether) {
  const auto energy_left = [&](double fall, double gap) {
    Scene scene = liquid_alone({Sphere{{}, 3 * D}});
    scene.gravity = {};
    scene.fluids[0].velocity = {12, -fall, 0};
    scene.fluids.push_back({{Sphere{{gap, 0, 0}, 3 * D}}, "water", {-12, -fall, 0}});
    Simulation simulation(scene, options());
    simulation.advance(gap / 24 + 0.01);
    return (kinetic_energy(simulation.frame()) - fall * fall / 2) / 72;
  };
  for (const double gap : {100 * D, 104 * D, 108 * D})
    EXPECT_NEAR(energy_left(40, gap), energy_left(0, gap), 0.12) << gap;
}

TEST_P(Projection, AProbeOnTheFloorOfATankThatSinksAtHalfOfGravityReadsHalfTheWeight) {
  Scene scene = pool({6 * D, 6 * D, 6 * D});
  scene.solids[0].motion = Motion{};
  for (int index = 0; index <= 40; ++index) {
    const double time = 0.005 * index;
    scene.solids[0].motion->keyframes.push_back({.time = time, .translate = {0, -G * time * time / 4, 0}});
  }
  scene.probes = {{"floor", Probe::Kind::pressure, {3 * D, -G * 0.1 * 0.1 / 4, 3 * D}}};
  Simulation simulation(scene, options());
  simulation.advance(0.1);
  EXPECT_NEAR(simulation.probe_values()[0] / (1000 * G / 2 * 6 * D), 1, 0.05);
}

// Any false divergence adds up over the depth, and would throw the column.
TEST_P(Projection, StirringNeitherLiftsADeepColumnNorAddsEnergy) {
  constexpr double SPACING = 0.01;
  constexpr int WIDTH = 6;
  constexpr int DEPTH = 200;
  for (const double speed : {1.0, 3.0}) {
    Points points;
    for (int index = 0; index < WIDTH * WIDTH * DEPTH; ++index) {
      const auto [yz, x] = std::div(index, WIDTH);
      const auto [y, z] = std::div(yz, WIDTH);
      const Vec3 place{x + 0.5, y + 0.5, z + 0.5};
      const Vec3 phase = 2 * std::numbers::pi / WIDTH * place;
      points.positions.push_back(SPACING * place);
      points.velocities.push_back(speed * Vec3{std::sin(phase.x) * std::cos(phase.y),
                                               -std::cos(phase.x) * std::sin(phase.y),
                                               std::sin(phase.x) * std::cos(0.37 * phase.y) / 2});
    }
    Scene scene = liquid_alone({points}, SPACING);
    scene.periodic[0] = scene.periodic[2] = Interval{0, WIDTH * SPACING};
    scene.solids = {{"floor", {Box{{-1, -1, -1}, {1, 0, 1}}}}};
    Simulation simulation(scene, options());
    const double start = kinetic_energy(simulation.frame()) + G * DEPTH * SPACING / 2;
    watch_until(simulation, 0.3, [&](const Frame& frame) {
      const double height = mean_over(frame, [&](std::size_t i) { return frame.positions[i].y; });
      ASSERT_NEAR(2 * height / (DEPTH * SPACING), 1, 0.03) << speed << " m/s";
      ASSERT_LT(kinetic_energy(frame) + G * height, 1.01 * start) << speed << " m/s";
    });
  }
}

// Without the grids they would grow in proportion to the depth.
TEST_P(Projection, StopsAColumnOfAnyDepthInFewIterations) {
  const auto iterations_for = [&](int depth) {
    Scene scene = pool({8 * D, depth * D, 8 * D});
    scene.fluids[0].velocity = {0, -1, 0};
    Simulation simulation(scene, options());
    simulation.step();
    const Frame frame = simulation.frame();
    EXPECT_NEAR(mean_over(frame, [&](std::size_t i) { return velocity_of(frame, i).y; }), 0, 0.1) << depth;
    return simulation.statistics().mean_iterations;
  };
  const double shallow = iterations_for(16);
  EXPECT_LE(iterations_for(512), 2 * shallow);
}

// Torricelli's barometer: a full tube 14 m high stands upside down in a pool.
TEST_P(Projection, SuctionHoldsOneAtmosphereOfWaterAndNoMore) {
  Scene scene = liquid_alone({Box{{}, {6, 2, 1}}}, 0.25);
  scene.periodic[2] = Interval{0, 1};
  scene.fluids.push_back({{Box{{2, 2, 0}, {4, 16, 1}}}});
  scene.solids = {tank({{0, 0, -1}, {6, 20, 2}}), tank({{2, 1, -1}, {4, 16, 2}}, "tube")};
  scene.solids[1].open = {"-y"};
  Simulation simulation(scene, options());
  double mean_height = 0;
  double last_time = 10;  // The column swings about its height, with a period of some 5 s.
  watch_until(simulation, 25, [&](const Frame& frame) {
    ASSERT_LE(max_over(frame, [&](std::size_t i) { return -frame.pressures[i]; }), 1.0001 * ATMOSPHERE);
    if (frame.time <= last_time) return;
    const auto in_tube = double(std::ranges::count_if(frame.positions, [](Vec3 p) { return p.x > 2 && p.x < 4; }));
    const double height = (in_tube / 2 - (double(frame.size()) - in_tube) / 4) * std::pow(scene.spacing, 3);
    mean_height += height * (frame.time - std::exchange(last_time, frame.time)) / 15;
  });
  EXPECT_NEAR(mean_height / (ATMOSPHERE / (1000 * G)), 1, 0.05);
}

}  // namespace
}  // namespace octosph
