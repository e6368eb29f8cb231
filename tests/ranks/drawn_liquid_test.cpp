#include "run/drawn_liquid.h"

#include <gtest/gtest.h>

#include "ranks/launched.h"
#include "support/scenes.h"

namespace octosph {
namespace {

// This rank's piece of a cube of 12 particles a side, and of one drop beside it.
Frame piece_of_a_cube() {
  Frame frame;
  const auto [first, end] = test::launched_ranks().part_of(12 * 12 * 12 + 1);
  for (auto id = std::uint32_t(first); id < end; ++id) {
    const std::array at{id % 12, id / 12 % 12, id / 144};
    const Vec3 position = D * Vec3{at[0] + 0.5, at[1] + 0.5, at[2] + 0.5};
    frame.ids.push_back(id);
    frame.positions.push_back(position);
    frame.velocities.push_back({float(position.y), 0, 0});
    frame.densities.push_back(1000);
    frame.pressures.push_back(float(position.z));
    frame.materials.push_back(0);
  }
  return frame;
}

TEST(DrawnLiquid, IsWholeWhileItIsSmallOrIsMeshed) {
  Scene scene = pool({1, 1, 1});
  Ranks& ranks = test::launched_ranks();
  const runner::DrawnLiquid small(ranks, scene, 1729);
  EXPECT_EQ(small.on_first(piece_of_a_cube()).size(), ranks.is_first() ? 1729 : 0);
  EXPECT_EQ(runner::DrawnLiquid(Ranks::alone(), scene, 1'000'000'000).width(), 1);
  scene.output.surface = {Output::SurfaceFormat::ply};
  EXPECT_EQ(runner::DrawnLiquid(ranks, scene, 1'000'000'000).width(), 1);
}

TEST(DrawnLiquid, KeepsTheVolumeAndTheMeansInBlocks) {
  const Scene scene = pool({1, 1, 1});
  Ranks& ranks = test::launched_ranks();
  if (!ranks.are_several() || ranks.count() > 8) GTEST_SKIP() << "it needs 2 to 8 ranks";
  const runner::DrawnLiquid liquid(ranks, scene, 1729, 1);
  ASSERT_EQ(liquid.width(), 2);
  const Frame drawn = liquid.on_first(piece_of_a_cube());
  ASSERT_EQ(drawn.size(), ranks.is_first() ? 216 : 0);
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    const std::array at{i % 6, i / 6 % 6, i / 36};
    const Vec3 middle = 2 * D * Vec3{double(at[0]) + 0.5, double(at[1]) + 0.5, double(at[2]) + 0.5};
    ASSERT_LT(length(drawn.positions[i] - middle), 1e-12);
    ASSERT_NEAR(drawn.velocities[i][0], middle.y, 1e-6);
    ASSERT_NEAR(drawn.pressures[i], middle.z, 1e-6);
  }
}

}  // namespace
}  // namespace octosph
