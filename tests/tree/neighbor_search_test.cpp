#include "octosph/neighbor_search.h"

#include <algorithm>
#include <limits>

#include "octosph/error.h"
#include "support/backends.h"
#include "support/builders.h"
#include "support/clouds.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(Search);
ON_EVERY_GPU(GpuSearch);

std::vector<std::uint32_t> brute_force(const std::vector<Vec3>& points, std::size_t i, double radius) {
  std::vector<std::uint32_t> found;
  for (std::size_t j = 0; j < points.size(); ++j) {
    const Vec3 offset = points[i] - points[j];
    if (j != i && dot(offset, offset) < radius * radius) found.push_back(std::uint32_t(j));
  }
  return found;
}

std::vector<std::uint32_t> sorted(std::span<const std::uint32_t> indices) {
  std::vector<std::uint32_t> copy(indices.begin(), indices.end());
  std::ranges::sort(copy);
  return copy;
}

// Checks every `stride`-th point.
void expect_exact(const Neighbors& found, const std::vector<Vec3>& points, double radius, std::size_t stride = 1) {
  ASSERT_EQ(found.offsets.size(), points.size() + 1);
  for (std::size_t i = 0; i < points.size(); i += stride) {
    ASSERT_EQ(sorted(found.of(i)), brute_force(points, i, radius)) << "point " << i;
  }
}

// A search with each builder.
struct Searches {
  explicit Searches(const BackendOptions& options) {
    for (const TreeBuilder builder : BUILDERS) each.emplace_back(with_builder(options, builder));
  }

  void expect_brute_force(const std::vector<Vec3>& points, double radius) {
    for (std::size_t n = 0; n < BUILDERS.size(); ++n) {
      SCOPED_TRACE(name_of(BUILDERS[n]));
      expect_exact(each[n].find(points, radius), points, radius);
    }
  }

  std::vector<NeighborSearch> each;
};

void expect_same_sets(const Neighbors& a, const Neighbors& b, std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) ASSERT_EQ(sorted(a.of(i)), sorted(b.of(i))) << "point " << i;
}

TEST_P(Search, AStrayPointFarFromAMillionChangesNothing) {
  std::vector<Vec3> points = uniform_cloud(1'000'000, cube(8000, 8001), 1);
  NeighborSearch plain(options());
  const Neighbors without = plain.find(points, 0.02);
  points.push_back({0, 0, 0});
  NeighborSearch stray(options());
  const Neighbors with = stray.find(points, 0.02);

  expect_exact(with, points, 0.02, 10'000);
  expect_same_sets(with, without, 1'000'000);
  EXPECT_LT(double(stray.peak_memory_bytes()), 1.5 * double(plain.peak_memory_bytes()));
}

// Direct3D dispatches 2^19 threads at a time.
TEST_P(GpuSearch, MorePointsThanOneDispatchTakes) {
  const std::vector<Vec3> points = uniform_cloud(530'000, cube(0, 1), 2);
  expect_exact(NeighborSearch(options()).find(points, 0.01), points, 0.01, 2'000);
}

TEST_P(Search, PointsOnCellFacesAndAtExactlyTheRadius) {
  Searches searches(options());
  for (const double pitch : {1.0, 0.5, 33.0 / 32, 33.0 / 64, 0.1 * 3}) {
    std::vector<Vec3> points;
    for (int n = 0; n < 1000; ++n) {
      const std::array whole{n % 10 - 5, n / 10 % 10 - 5, n / 100 - 5};
      points.push_back(Vec3{double(whole[0]), double(whole[1]), double(whole[2])} * pitch);
    }
    searches.expect_brute_force(points, 1);
  }
}

TEST_P(Search, PointsInAPlaneOrALine) {
  Searches searches(options());
  for (const Box& box : {Box{{-9, 0, -9}, {9, 0, 9}}, Box{{0, -200, 0}, {0, 200, 0}}, Box{{3, -9, -9}, {3, 9, 9}}}) {
    const std::vector<Vec3> points = uniform_cloud(2000, box, 2);
    searches.expect_brute_force(points, 1);
  }
}

TEST_P(Search, StorageGrowsToSevenHundredNeighbors) {
  const std::vector<Vec3> points = uniform_cloud(50'000, cube(0, 1), 3);
  for (const TreeBuilder builder : BUILDERS) {
    SCOPED_TRACE(name_of(builder));
    const Neighbors found = NeighborSearch(with_builder(options(), builder)).find(points, 0.16);
    EXPECT_GT(found.indices.size(), 700 * points.size());
    expect_exact(found, points, 0.16, 23);
  }
}

TEST_P(Search, CoincidentNoAndOnePoint) {
  Searches searches(options());
  for (const std::size_t count : {1000, 0, 1, 2, 17, 33}) {
    const std::vector<Vec3> points(count, Vec3{1, -2, 3});
    searches.expect_brute_force(points, 0.1);
  }
}

TEST_P(Search, ANonFinitePointIsNamed) {
  NeighborSearch search(options());
  for (const double bad : {std::numeric_limits<double>::quiet_NaN(), HUGE_VAL, -HUGE_VAL}) {
    std::vector<Vec3> points = uniform_cloud(100, cube(0, 1), 4);
    points[42].y = bad;
    try {
      search.find(points, 0.1);
      FAIL() << "no error";
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("point 42 is not finite")) << error.what();
    }
    EXPECT_THROW(search.find({}, bad), InputError);
  }
  EXPECT_THROW(search.find({}, 0), InputError);
}

TEST_P(Search, ClumpsAtAnySpreadEqualBruteForce) {
  Searches searches(options());
  std::uint64_t seed = 0;
  for (const double spread : {0.0, 5.0, 40.0, 3e3, 1e6, 1e8, 1e10, 1e14}) {
    for (const std::size_t count : {31, 500, 2500}) {
      SCOPED_TRACE(++seed);
      const std::vector<Vec3> points = clumpy_cloud(count, spread, seed);
      searches.expect_brute_force(points, 1);
    }
  }
}

TEST_P(Search, PointsAtTheEndsOfTheNumberLine) {
  std::vector<Vec3> points = uniform_cloud(500, cube(-3, 3), 5);
  for (const double far : {1e308, -1e308, 1e308}) points.push_back({far, far, 0});
  Searches(options()).expect_brute_force(points, 1);
}

TEST_P(Search, ATreeOfGreatDepthIsWalkedWhole) {
  std::vector<Vec3> points;
  for (int level = 0; level < 27; ++level) {
    for (int octant = 0; octant < 8; ++octant) {
      const Vec3 corner =
          Vec3{double(octant & 1), double(octant >> 1 & 1), double(octant >> 2)} * std::ldexp(1.1, level);
      for (const Vec3& point : uniform_cloud(18, cube(0, 2), level * 8 + octant)) points.push_back(corner + point);
    }
  }
  Searches(options()).expect_brute_force(points, 1);
}

// At each of 50 levels, the host tree has seven siblings that are too full to be taken for leaves.
TEST_P(Search, ATreeDeeperThanCellsIsWalkedWhole) {
  std::vector<Vec3> points{{}};
  for (int level = -24; level < 26; ++level) {
    for (int octant = 0; octant < 7; ++octant) {
      const Vec3 corner{double(octant & 1), double(octant >> 1 & 1), double(octant >> 2)};
      for (const Vec3& point : uniform_cloud(18, cube(0.6, 0.9), (level + 24) * 8 + octant)) {
        points.push_back((corner + point - Vec3{2, 2, 2}) * std::ldexp(1, level));
      }
    }
  }
  points.push_back(Vec3{-1, -1, -1} * std::ldexp(1, 26));
  const Neighbors found = NeighborSearch(with_builder(options(), TreeBuilder::host)).find(points, 1);
  expect_exact(found, points, 1, 7);
}

TEST_P(GpuSearch, GivesTheSameSetsAsTheCpu) {
  for (const auto& points : {uniform_cloud(200'000, cube(-15, 15), 6), clumpy_cloud(200'000, 100, 7)}) {
    expect_same_sets(NeighborSearch(options()).find(points, 1), NeighborSearch({Backend::cpu}).find(points, 1),
                     points.size());
  }
}

}  // namespace
}  // namespace octosph
