#include "support/backends.h"
#include "support/scenes.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(PlanarFlow);

TEST_P(PlanarFlow, WaterRestsInTheMouthOfAWedge) {
  Scene scene = pool({0.6, 0.34, 1}, 0.01);
  scene.dimensions = 2;
  scene.solids.push_back(
      {.name = "flap", .shape = {Box{{-0.02, -0.2, 0}, {0.02, 0, 1}}, {1, 1, 1}, {0, 0, 150}, {0.3, 0, 0}}});
  Simulation simulation(scene, options());
  simulation.advance(0.3);
  EXPECT_LT(max_speed(simulation.frame()), 0.05);
}

}  // namespace
}  // namespace octosph
