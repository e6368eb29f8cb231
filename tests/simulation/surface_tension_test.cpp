// Surface tension against Laplace, Rayleigh and Young, in drops of real water.
#include <cmath>
#include <numbers>

#include "support/backends.h"
#include "support/scenes.h"

namespace octosph {
namespace {

constexpr double PI = std::numbers::pi;
constexpr double DROP_SPACING = 1e-4;
constexpr double TENSION = 0.072;
constexpr double DENSITY = 1000;

ON_EVERY_BACKEND(Tension);
ON_EVERY_GPU(GpuTension);

Scene weightless(const Shape& shape, double spacing = DROP_SPACING) {
  Scene scene = liquid_alone(shape, spacing);
  scene.gravity = {};
  scene.materials[0].surface_tension = TENSION;
  return scene;
}

Shape cube(double side) { return {Box{Vec3{-0.5, -0.5, -0.5} * side, Vec3{0.5, 0.5, 0.5} * side}}; }

// The floor cuts a ball of 7 spacings in half.
Scene drop_on_floor(double contact_angle) {
  Scene scene = weightless({Sphere{{}, 7 * DROP_SPACING}});
  scene.solids = {{"floor", {Box{{-1, -1, -1}, {1, 0, 1}}}}};
  scene.solids[0].contact_angle = contact_angle;
  scene.probes = {{"force", Probe::Kind::force, {}, "floor"}};
  return scene;
}

double radius_of(const Frame& frame, double spacing = DROP_SPACING) {
  return spacing * std::cbrt(3 * double(frame.size()) / (4 * PI));
}

double rayleigh_period(double radius) { return 2 * PI * std::sqrt(DENSITY * std::pow(radius, 3) / (8 * TENSION)); }

Vec3 center_of(const Frame& frame) {
  return mean_over(frame, [&](std::size_t i) { return frame.positions[i]; });
}

// The height of the center of a spherical cap, over the radius of a ball of its volume.
double cap_center(double degrees) {
  const double height = 1 - std::cos(degrees * PI / 180);
  return std::cbrt(4 / (height * height * (3 - height))) * height * (4 - height) / (4 * (3 - height));
}

TEST_P(Tension, ACubeBecomesASphereUnderLaplacesPressureAtAnyScale) {
  for (const double spacing : {1e-5, 0.1}) {
    Scene scene = weightless(cube(12 * spacing), spacing);
    scene.materials[0].viscosity = 0.05 * std::sqrt(DENSITY * TENSION * spacing);
    // With none at all, the Earth's gravity would limit the step of the large drop.
    scene.gravity = {0, -1e-9, 0};
    scene.probes = {{"middle", Probe::Kind::pressure, {}}};
    Simulation simulation(scene, options());
    const double radius = radius_of(simulation.frame(), spacing);
    simulation.advance(3 * rayleigh_period(radius));
    const Frame frame = simulation.frame();
    const Vec3 center = center_of(frame);
    EXPECT_LT(max_over(frame, [&](std::size_t i) { return length(frame.positions[i] - center); }), radius);
    // The pressure is high by about a spacing over the radius.
    EXPECT_NEAR(simulation.probe_values()[0] * radius / (2 * TENSION), 1, 0.2);
  }
}

TEST_P(Tension, ADropOscillatesWithRayleighsPeriod) {
  Shape egg{Sphere{{}, 10 * DROP_SPACING}};
  egg.scale = {0.95, 1.1, 0.95};
  Simulation simulation(weightless(egg), options());
  const double period = rayleigh_period(radius_of(simulation.frame()));
  std::vector<double> round_times;
  bool was_tall = true;
  watch_until(simulation, 1.5 * period, [&](const Frame& frame) {
    const bool tall = 0 < mean_over(frame, [&](std::size_t i) {
                        const Vec3 p = frame.positions[i];
                        return 3 * p.y * p.y - dot(p, p);
                      });
    if (tall != was_tall) round_times.push_back(frame.time);
    was_tall = tall;
  });
  ASSERT_EQ(round_times.size(), 3);
  EXPECT_NEAR((round_times[2] - round_times[0]) / period, 1, 0.1);
}

TEST_P(Tension, ADropRestsAtItsContactAngleAndPutsNoNetForceOnTheFloor) {
  for (const double angle : {60, 90, 120}) {
    SCOPED_TRACE(angle);
    Simulation simulation(drop_on_floor(angle), options());
    const double radius = radius_of(simulation.frame());
    simulation.advance(8 * rayleigh_period(radius));
    double height = 0;
    double force = 0;
    double samples = 0;
    watch_until(simulation, 10 * rayleigh_period(radius), [&](const Frame& frame) {
      height += center_of(frame).y / radius;
      force += simulation.probe_values()[1];
      ++samples;
    });
    EXPECT_GT(height / samples, cap_center(angle - 10));
    EXPECT_LT(height / samples, cap_center(angle + 10));
    EXPECT_NEAR(force / samples / (2 * PI * radius * TENSION), 0, 0.05);
  }
}

TEST_P(Tension, ALopsidedDropNeitherPropelsItselfNorShedsParticlesAndRepeats) {
  Scene scene = weightless(cube(8 * DROP_SPACING));
  scene.fluids.push_back({{Box{Vec3{4, 0, 0} * DROP_SPACING, Vec3{10, 4, 3} * DROP_SPACING}}});
  Simulation simulation(scene, options());
  Simulation again(scene, options());
  const Vec3 start = center_of(simulation.frame());
  const double radius = radius_of(simulation.frame());
  for (Simulation* each : {&simulation, &again}) each->advance(5 * rayleigh_period(radius));
  const Frame frame = simulation.frame();
  EXPECT_LT(length(center_of(frame) - start), 0.01 * DROP_SPACING);
  EXPECT_LT(max_over(frame, [&](std::size_t i) { return length(frame.positions[i] - start); }), radius + DROP_SPACING);
  EXPECT_EQ(simulation.state_hash(), again.state_hash());
}

TEST_P(Tension, AnInterfaceHasTheDifferenceOfTwoTensions) {
  const double side = 16 * DROP_SPACING;
  Scene scene = weightless({Sphere{{}, 5 * DROP_SPACING}});
  scene.materials[0].viscosity = 0.01;
  scene.materials.push_back({"oil", 900, 0.01, 0.03});
  scene.fluids.push_back({cube(side), "oil"});
  scene.solids = {tank({Vec3{-0.5, -0.5, -0.5} * side, Vec3{0.5, 0.5, 0.5} * side})};
  Simulation simulation(scene, options());
  simulation.advance(2 * rayleigh_period(5 * DROP_SPACING));
  const Frame frame = simulation.frame();
  const auto pressure_between = [&](double near, double far) {
    const auto counts = [&](std::size_t i) {
      const double distance = length(frame.positions[i]) / DROP_SPACING;
      return distance > near && distance < far ? 1.0 : 0.0;
    };
    return mean_over(frame, [&](std::size_t i) { return counts(i) * frame.pressures[i]; }) / mean_over(frame, counts);
  };
  const double laplace = 2 * (TENSION - 0.03) / (5 * DROP_SPACING);
  EXPECT_NEAR((pressure_between(0, 3) - pressure_between(7, 9)) / laplace, 1, 0.25);
}

TEST_P(GpuTension, AFewStepsAgreeWithTheCpu) {
  Scene scene = drop_on_floor(60);
  scene.fluids[0].velocity = {0.1, 0, 0};
  scene.solver.min_iterations = scene.solver.max_iterations = 6;
  scene.solver.fixed_step = 2e-5;
  Simulation tested(scene, options());
  Simulation reference(scene, {Backend::cpu, 1});
  for (Simulation* each : {&tested, &reference}) each->advance(6e-5);
  const Frame a = tested.frame();
  const Frame b = reference.frame();
  EXPECT_LT(max_over(a, [&](std::size_t i) { return length(velocity_of(a, i) - velocity_of(b, i)); }),
            0.01 * max_speed(b));
  EXPECT_NEAR(tested.probe_values()[1], reference.probe_values()[1], 0.1 * TENSION * DROP_SPACING);
}

}  // namespace
}  // namespace octosph
