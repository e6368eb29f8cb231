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

TEST_P(Sealed, AirUnderTheLidKeepsGaugePressure) {
  Scene scene = full({Box{{}, {0.2, 0.3, 0.2}}});
  scene.fluids[0].shape = {Box{{}, {0.2, 0.28, 0.2}}};
  Simulation simulation(scene, options());
  simulation.advance(1);
  EXPECT_NEAR(mean_pressure(simulation.frame()) / (1000 * G * 0.14), 1, 0.03);
}

}  // namespace
}  // namespace octosph
