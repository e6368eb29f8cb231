#include "fill/gaps.h"

#include <numbers>

#include "fill/planar_scene.h"
#include "support/shapes.h"

namespace octosph {
namespace {

using namespace fill;
using namespace geometry;

// The spacing is 1, so lengths are in spacings.
const Solid tank{"tank", {Box{{-50, 0, -20}, {50, 60, 20}}}, true, {"+y"}};
const Solid ground{"ground", {Box{{-5e4, -10, -5e4}, {5e4, 0, 5e4}}}};

Solid gate(double lift) { return {"gate", {Box{{0, lift, -20}, {0.5, 50, 20}}}}; }

Scene scene_with(std::vector<Solid> solids) {
  return scene_of(1, {Box{{-40, 200, -5}, {-30, 210, 5}}}, std::move(solids));
}

std::vector<Gap> gaps_in(const Scene& scene) {
  SceneShapes shapes(scene);
  return narrow_gaps(scene, shapes, shapes.solid_surfaces());
}

/// 0 if there is no gap.
double narrowest(std::vector<Solid> solids) {
  const std::vector<Gap> gaps = gaps_in(scene_with(std::move(solids)));
  return gaps.empty() ? 0 : gaps[0].width;
}

/// Turns a line of (radius, height) about y.
TriangleMesh lathed(const std::vector<std::array<double, 2>>& profile, std::uint32_t segments = 24) {
  TriangleMesh mesh;
  for (const auto& [radius, height] : profile) {
    const auto ring = static_cast<std::uint32_t>(mesh.vertices.size());
    for (std::uint32_t at = 0; at < segments; ++at) {
      const double angle = 2 * std::numbers::pi * at / segments;
      mesh.vertices.push_back({radius * std::cos(angle) + 0.0, height, radius * std::sin(angle) + 0.0});
      if (ring == 0) continue;
      const std::uint32_t next = (at + 1) % segments;
      mesh.triangles.push_back({ring + at, ring + next, ring - segments + next});
      mesh.triangles.push_back({ring + at, ring - segments + next, ring - segments + at});
    }
  }
  return mesh;
}

using Gaps = WithFiles;

TEST_F(Gaps, TheWarningNamesSolidsPlaceWidthAndAFinerSpacing) {
  Scene scene = scene_with({tank, gate(1.5)});
  EXPECT_TRUE(mentions(warnings_of(scene), {"test.json: solids.1: ", R"("tank" (solids.0) and "gate" (solids.1))",
                                            ", 0.8, ", "1.5 m wide", "spacing of 0.093 would put 16 particles"}));
  scene.spacing = 0.093;
  EXPECT_EQ(warnings_of(scene), "");
}

TEST_F(Gaps, BetweenPrimitives) {
  EXPECT_NEAR(narrowest({ground, gate(0.1)}), 0.1, 1e-9);
  EXPECT_NEAR(narrowest({{"", {Box{{0, 0, 0}, {9, 9, 9}}}}, {"", {Box{{11, 0, 0}, {20, 9, 9}}}}}), 2, 1e-9);
  EXPECT_NEAR(narrowest({{"", {Box{{0, 0, 0}, {90, 40, 1}}}, true}}), 1, 1e-9);
  EXPECT_NEAR(narrowest({{"", {Cylinder{{0, 0, 0}, {30, 20, 10}, 1}}, true, {"from", "to"}}}), 2, 0.02);
  EXPECT_NEAR(narrowest({tank, {"", {Cylinder{{0, 11, -20}, {0, 11, 20}, 10}}}}), 1, 0.05);
}

TEST_F(Gaps, AtTheEdgesOfSheets) {
  const auto sheet = [](const Box& box) { return Solid{"", {box}, true, {"+x", "-y", "+y", "-z", "+z"}}; };
  EXPECT_NEAR(narrowest({tank, sheet({{0, 1, -20}, {1, 50, 20}})}), 1, 1e-9);
  EXPECT_NEAR(narrowest({sheet({{0, 0, -20}, {1, 50, -1}}), sheet({{0, 0, 1}, {1, 50, 20}})}), 2, 1e-9);
  EXPECT_EQ(narrowest({tank, sheet({{0, 0, -20}, {1, 50, 20}})}), 0);
  EXPECT_EQ(narrowest({sheet({{0, 0, 0}, {1, 50, 1}})}), 0);
}

TEST_F(Gaps, NecksAndHolesOfMeshes) {
  const auto width_in = [&](const TriangleMesh& mesh) { return narrowest({{"", {obj(mesh)}}}); };
  for (const double r : {0.75, 2.0}) {
    const double expected = r < 1 ? 1.5 : 0;
    EXPECT_NEAR(width_in(lathed({{r, 0}, {r, 8}, {20, 30}})), expected, 0.1) << "funnel";
    EXPECT_NEAR(width_in(lathed({{r, 0}, {r, 8}, {20, 30}}, 9)), expected, 0.1) << "coarse funnel";
    EXPECT_NEAR(width_in(lathed({{r, 0}, {20, 20}})), expected, 0.1) << "cone";
    EXPECT_NEAR(width_in(lathed({{r, 0}, {20, 0}, {20, 20}})), expected, 0.1) << "bucket";
    EXPECT_NEAR(width_in(lathed({{r, 0}, {20, 0}, {20, 0.3}, {r, 0.3}, {r, 0}})), expected, 0.1) << "washer";
    EXPECT_NEAR(width_in(lathed({{r, 0}, {20, 0}, {20, 40}, {9, 40}, {r, 0}})), expected, 0.1) << "tapering bore";
  }
}

TEST_F(Gaps, NoneInThinMaterialCornersOrGrooves) {
  EXPECT_EQ(narrowest({tank, gate(0)}), 0);
  EXPECT_EQ(narrowest({tank, gate(-1)}), 0);
  EXPECT_EQ(narrowest({tank, gate(3)}), 0);
  EXPECT_EQ(narrowest({tank, gate(1), {"plug", {Box{{-5, 0, -20}, {5, 8, 20}}}}}), 0);
  const Shape cup{obj(lathed({{0, 0}, {15, 0}, {20, 30}, {19, 30}, {14, 1}, {0, 1}}))};
  EXPECT_EQ(narrowest({ground, {"", cup}}), 0);
  EXPECT_EQ(narrowest({ground, {"", cup, true}}), 0);
  EXPECT_EQ(narrowest({{"pointed glass", {obj(lathed({{0, 0}, {10, 40}}))}}}), 0);
  EXPECT_EQ(narrowest({ground, {"", {Box{{0, 0, 0}, {9, 0.4, 9}}}}, {"", {Box{{10, 0, 0}, {20, 0.4, 9}}}}}), 0);
}

TEST_F(Gaps, NoneWhereSolidsMoveOrLiquidCannotBe) {
  Scene scene = scene_with({tank, gate(1)});
  scene.solids[1].density = 500;
  EXPECT_TRUE(gaps_in(scene).empty());
  scene.solids[1].density.reset();
  scene.solids[1].motion.emplace();
  EXPECT_TRUE(gaps_in(scene).empty());
  scene.solids[1].motion.reset();
  scene.periodic[0] = {-40, -10};
  EXPECT_TRUE(gaps_in(scene).empty());
}

TEST_F(Gaps, NoneUnderAnySolidThatRestsOnAFloor) {
  std::mt19937_64 generator(3);
  for (int trial = 0; trial < 24; ++trial) {
    const double size = std::exp(uniform(generator, 0, 5));
    const std::array<Shape, 4> shapes{{{Sphere{{}, size}},
                                       {Cylinder{{}, {2 * size, 0, 0}, size}},
                                       {Cylinder{{}, {2 * size, 0, 0}, size}},
                                       {Box{{}, {size, 2 * size, size}}}}};
    Shape shape = shapes[trial % 4];
    shape.rotate = uniform_point(generator, -40, 40);
    if (trial % 4 == 1) shape.rotate.z = 0;
    shape.translate.y = trial % 4 < 2 ? size : -bounds_of(surface_of(shape).vertices).min.y;
    EXPECT_EQ(narrowest({ground, {"", shape}}), 0) << "trial " << trial << " of size " << size;
  }
}

TEST_F(Gaps, ASlitIsFoundAtAnyAngleAndPlace) {
  std::mt19937_64 generator(4);
  for (int trial = 0; trial < 30; ++trial) {
    const double width = uniform(generator, 0.05, 2.4);
    std::vector<Solid> solids{tank, gate(width)};
    const Vec3 turn = uniform_point(generator, -180, 180);
    const Vec3 place = uniform_point(generator, -1e5, 1e5);
    for (Solid& solid : solids) solid.shape = {.geometry = solid.shape.geometry, .rotate = turn, .translate = place};
    EXPECT_NEAR(narrowest(solids), width, 1e-6) << "trial " << trial;
  }
}

TEST_F(Gaps, ManyGiveFewWarnings) {
  std::vector<Solid> comb;
  comb.reserve(200);
  for (int tooth = 0; tooth < 200; ++tooth) comb.push_back({"", {Box{{4.0 * tooth, 0, 0}, {4.0 * tooth + 3, 20, 9}}}});
  const std::vector<std::string> warnings = lay_out(scene_with(comb), roomy_limit).warnings;
  ASSERT_EQ(warnings.size(), 5U);
  EXPECT_TRUE(mentions(warnings.back(), {"199 gaps"}));
}

TEST_F(Gaps, NoneInTheExamples) {
  for (const char* folder : {"examples", "validation/scenes"}) {
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(OCTOSPH_SOURCE_DIR) / folder)) {
      if (entry.path().extension() != ".json") continue;
      EXPECT_TRUE(gaps_in(fill::extruded(Scene::load(entry.path()))).empty()) << entry.path();
    }
  }
}

}  // namespace
}  // namespace octosph
