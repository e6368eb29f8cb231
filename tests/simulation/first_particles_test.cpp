#include "sph/particles/first_particles.h"

#include <gtest/gtest.h>

namespace octosph {
namespace {

TEST(FirstParticles, KeepTheirOrderAcrossPartsAndFluids) {
  const Coordinates coordinates(0.5);
  sph::FirstParticles first{.columns = sph::column_count(0), .threads = 2};
  uint count = 0;
  for (const uint size : {300'000u, 0u, 7u}) {
    sph::FirstFluid& fluid = first.fluids.emplace_back();
    fluid.velocity = {0, 1, 0};
    fluid.first_id = count;
    for (uint i = 0; i < size; ++i, ++count) {
      fluid.points.push_back({double(count), 0, 0});
      fluid.added_velocities.push_back({0, double(count), 0});
    }
  }
  EXPECT_EQ(first.count(), count);
  EXPECT_FLOAT_EQ(first.top_speed(coordinates), 2.0f * float(count));

  uint next = 0;
  first.for_each_part(coordinates, [&](const sph::HostColumns& part, std::uint64_t first_id) {
    ASSERT_EQ(first_id, next);
    for (std::size_t i = 0; i < part.front().size(); ++i, ++next) {
      const sph::Cell cell = part.of(sph::CELLS)[i];
      ASSERT_EQ(cell.id, next);
      ASSERT_NEAR(coordinates.metres(position_of(cell, part.of(sph::LOCALS)[i])).x, next, 1e-5);
      ASSERT_EQ(part.of(sph::VELOCITIES)[i].value.y, 2.0f * float(next + 1));
    }
  });
  EXPECT_EQ(next, count);
}

}  // namespace
}  // namespace octosph
