#include "geometry/mesh_simplification.h"

#include <numbers>

#include "geometry/mesh_edges.h"
#include "geometry/nearest_point.h"
#include "support/shapes.h"

namespace octosph {
namespace {

using namespace geometry;

constexpr double TOLERANCE = 0.01;

std::vector<bool> none_of(const TriangleMesh& mesh) { return std::vector<bool>(mesh.vertices.size()); }

// `place` maps the unit square. A closed grid is a torus.
TriangleMesh grid_of(std::uint32_t side, bool is_closed, const std::function<Vec3(double, double)>& place) {
  const std::uint32_t points = is_closed ? side : side + 1;
  const auto vertex = [&](std::uint32_t row, std::uint32_t column) { return row % points * points + column % points; };
  TriangleMesh mesh;
  for (std::uint32_t row = 0; row < points; ++row) {
    for (std::uint32_t column = 0; column < points; ++column) {
      mesh.vertices.push_back(place(double(row) / side, double(column) / side));
      if (row == side || column == side) continue;
      mesh.add_quad(vertex(row, column), vertex(row, column + 1), vertex(row + 1, column + 1), vertex(row + 1, column));
    }
  }
  return mesh;
}

double distance_to(const TriangleMesh& mesh, Vec3 point) {
  double least = HUGE_VAL;
  for (const Face& face : mesh.triangles)
    least = std::min(least, length(nearest_on_triangle(triangle_of(mesh, face), point) - point));
  return least;
}

void expect_near_each_other(const TriangleMesh& mesh, const TriangleMesh& simple) {
  for (const Vec3 vertex : mesh.vertices) ASSERT_LE(distance_to(simple, vertex), TOLERANCE);
  for (const Face& face : simple.triangles) {
    const auto [a, b, c] = triangle_of(simple, face);
    for (const Vec3 point : {(a + b + c) / 3, (a + b) / 2}) ASSERT_LE(distance_to(mesh, point), 3 * TOLERANCE);
  }
}

TEST(NearestPoint, IsAsNearAsAnySampleOfTheTriangle) {
  std::mt19937_64 generator(1);
  for (int trial = 0; trial < 200; ++trial) {
    Triangle corners{uniform_point(generator, -1, 1), uniform_point(generator, -1, 1), uniform_point(generator, -1, 1)};
    if (trial % 10 == 0) corners[2] = corners[1];
    const auto [a, b, c] = corners;
    const Vec3 point = uniform_point(generator, -1, 1);
    double least = HUGE_VAL;
    for (int i = 0; i <= 100; ++i) {
      for (int j = 0; i + j <= 100; ++j)
        least = std::min(least, length(a + (b - a) * (i / 100.0) + (c - a) * (j / 100.0) - point));
    }
    EXPECT_NEAR(length(nearest_on_triangle(corners, point) - point), least - 0.01, 0.01 + 1e-12);
  }
}

TEST(Simplification, KeepsAClosedMeshClosedAndNearHoweverItIsWound) {
  std::mt19937_64 generator(2);
  for (int trial = 0; trial < 3; ++trial) {
    const double bump = uniform(generator, 0, 0.03);
    TriangleMesh mesh = grid_of(64, true, [&](double u, double v) {
      const double around = 2 * std::numbers::pi * u;
      const double across = 2 * std::numbers::pi * v;
      const double tube = 0.2 + bump * std::sin(3 * around + 2 * across) + uniform(generator, 0, 0.001 * trial);
      const double out = 0.6 + tube * std::cos(across);
      return Vec3{out * std::cos(around), tube * std::sin(across), out * std::sin(around)};
    });
    for (Face& face : mesh.triangles) std::ranges::shuffle(face, generator);
    const TriangleMesh simple = simplified(mesh, TOLERANCE, none_of(mesh));
    EXPECT_LT(simple.triangles.size(), mesh.triangles.size() / 5);
    EXPECT_TRUE(free_edges(simple).empty());
    expect_near_each_other(mesh, simple);
  }
}

TEST(Simplification, KeepsASheetsOutlineCreaseAndSpike) {
  TriangleMesh mesh = grid_of(40, false, [](double u, double v) { return Vec3{u, std::abs(u - 0.5), v}; });
  mesh.vertices[420].y += 0.3;
  const TriangleMesh simple = simplified(mesh, TOLERANCE, none_of(mesh));
  EXPECT_LT(simple.triangles.size(), 150);
  EXPECT_NEAR(area_of(simple) / area_of(mesh), 1, 0.02);
  expect_near_each_other(mesh, simple);
}

TEST(Simplification, LeavesTheVerticesThatMustStay) {
  const TriangleMesh mesh = grid_of(20, false, [](double u, double v) { return Vec3{u, 0, v}; });
  const auto is_on_side = [](Vec3 vertex) { return vertex.x == 0; };
  std::vector<bool> stays = none_of(mesh);
  std::transform(mesh.vertices.begin(), mesh.vertices.end(), stays.begin(), is_on_side);
  const TriangleMesh simple = simplified(mesh, TOLERANCE, stays);
  EXPECT_EQ(std::ranges::count_if(simple.vertices, is_on_side), 21);
  EXPECT_NEAR(area_of(simple), 1, 1e-12);
}

}  // namespace
}  // namespace octosph
