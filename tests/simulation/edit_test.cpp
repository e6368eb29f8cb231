// Changing the liquid between steps.
#include "octosph/error.h"
#include "support/backends.h"
#include "support/scenes.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(Edits);

TEST_P(Edits, AFewStepsFollowEachKindOfChange) {
  Scene scene = pool({0.1, 0.1, 0.1});
  scene.gravity = {};
  Simulation simulation(scene, options());
  const std::vector<Vec3> drops{{0.05, 0.15, 0.05}, {3, 4, 5}};
  EXPECT_EQ(simulation.add_liquid(drops), 125u);

  std::vector<std::uint8_t> chosen(127, 1);
  chosen[7] = chosen[125] = chosen[126] = 0;
  simulation.remove_liquid({chosen.data(), chosen.size()});
  EXPECT_EQ(simulation.frame().ids, (std::vector<std::uint32_t>{7, 125, 126}));

  // The last has been far from any wall, and must not pass the one that it is now put beside.
  const std::vector<Vec3> places{{-7, 1, 1}, {2, 2, 2}, {0.05, 0.05, 0.05}};
  const std::vector<Vec3> velocities{{1, 0, 0}, {0, 0, -2}, {0, -3, 0}};
  simulation.set_positions(places);
  simulation.set_velocities(velocities);
  simulation.advance(0.02);
  const Frame frame = simulation.frame();
  for (std::size_t i = 0; i < 2; ++i) EXPECT_LT(length(frame.positions[i] - places[i] - 0.02 * velocities[i]), 1e-6);
  EXPECT_TRUE(holds({{}, {0.1, 0.02, 0.1}}, frame.positions[2]));
  EXPECT_EQ(simulation.statistics().particles_removed, 124u);
}

TEST_P(Edits, AMaterialMustBeReadied) {
  Scene scene = pool({0.1, 0.1, 0.1});
  scene.materials.push_back({"oil", 800});
  const std::vector<Vec3> drop{{0.05, 0.15, 0.05}};
  EXPECT_THROW(Simulation(scene, options()).add_liquid(drop, {}, "oil"), InputError);
  Simulation simulation(scene, options(), std::array{std::string("oil")});
  simulation.add_liquid(drop, {}, "oil");
  EXPECT_EQ(simulation.frame().materials.back(), 1u);
}

}  // namespace
}  // namespace octosph
