#include <array>
#include <filesystem>
#include <fstream>
#include <numbers>

#include "support/backends.h"
#include "support/scenes.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(Walls);

constexpr int SIDES = 24;

// A mesh file of a profile, given as radius and height, turned about the y axis.
class TurnedMesh {
 public:
  explicit TurnedMesh(const std::vector<std::array<double, 2>>& profile, int sides = SIDES) {
    std::string name = testing::UnitTest::GetInstance()->current_test_info()->name();
    std::ranges::replace(name, '/', '_');
    file_ = std::filesystem::path(testing::TempDir()) / ("octosph_" + name + ".obj");
    std::ofstream out(file_);
    for (const auto& [radius, y] : profile) {
      for (int side = 0; side < sides; ++side) {
        const double angle = 2 * std::numbers::pi * side / sides;
        out << "v " << radius * std::cos(angle) << ' ' << y << ' ' << radius * std::sin(angle) << '\n';
      }
    }
    for (std::size_t ring = 1; ring + sides <= profile.size() * sides; ring += sides) {
      for (int side = 0; side < sides && ring + sides < profile.size() * sides; ++side) {
        const std::size_t a = ring + side;
        const std::size_t b = ring + (side + 1) % sides;
        out << "f " << a << ' ' << b << ' ' << b + sides << "\nf " << a << ' ' << b + sides << ' ' << a + sides << '\n';
      }
    }
  }
  TurnedMesh(const TurnedMesh&) = delete;
  TurnedMesh& operator=(const TurnedMesh&) = delete;
  ~TurnedMesh() { std::filesystem::remove(file_); }

  [[nodiscard]] Solid solid() const { return {"vessel", {Mesh{file_}}}; }

 private:
  std::filesystem::path file_;
};

// The mesh's rings are polygons, so this is the radius of the one that passes through the point.
double ring_radius(Vec3 point) {
  const double sector = 2 * std::numbers::pi / SIDES;
  const double from_middle = std::remainder(std::atan2(point.z, point.x) - sector / 2, sector);
  return std::hypot(point.x, point.z) * std::cos(from_middle) / std::cos(sector / 2);
}

struct Vessel {
  Scene scene;
  std::function<bool(Vec3)> contains;  // Up to the rim.
  double rim;
};

// A particle may come or go only over the rim. Returns the highest mean speed of the first fluid.
double expect_no_crossing(const Vessel& vessel, double seconds, const BackendOptions& options) {
  Simulation simulation(vessel.scene, options);
  const std::uint64_t own = simulation.report().particles_by_fluid[0];
  EXPECT_GT(own, 150u);
  const Vec3 center = simulation.report().centers[0];
  const auto in_vessel = [&](const Frame& frame, std::size_t i) {
    return center + inverse(frame.poses[0].orientation) * (frame.positions[i] - frame.poses[0].position);
  };
  Frame last = simulation.frame();
  double stirred = 0;
  watch_until(simulation, seconds, [&](const Frame& frame) {
    double speeds = 0;
    for (std::size_t i = 0; i < frame.size(); ++i) {
      const Vec3 from = in_vessel(last, i);
      const Vec3 to = in_vessel(frame, i);
      if (std::max(from.y, to.y) < vessel.rim) {
        EXPECT_EQ(vessel.contains(from), vessel.contains(to)) << "particle " << i;
      }
      if (i < own) speeds += length(velocity_of(frame, i));
    }
    stirred = std::max(stirred, speeds / double(own));
    last = frame;
  });
  return stirred;
}

// Jolts of up to 3 m/s and 15 radians a second.
Motion shaking() {
  Motion motion;
  for (int jolt = 0; jolt <= 8; ++jolt) {
    const Vec3 to{std::sin(2.0 * jolt), 0.3 * std::sin(3.0 * jolt), std::sin(1.1 * jolt)};
    motion.keyframes.push_back({0.03 * jolt, 0.04 * to, 10 * Vec3{to.z, to.x, to.y}});
  }
  return motion;
}

void expect_tight(Vessel vessel, const Box& beside, const BackendOptions& options) {
  Vessel shaken = vessel;
  shaken.scene.solids[0].motion = shaking();
  EXPECT_GT(expect_no_crossing(shaken, 0.25, options), 0.5);
  const double still = expect_no_crossing(vessel, 0.4, options);
  vessel.scene.fluids.push_back({{beside}, "water", {10, 0, 0}});
  EXPECT_LT(expect_no_crossing(vessel, 0.06, options), 1.25 * still) << "a blow from outside stirred the water";
  vessel.scene.fluids.back() = {{Box{{-2 * D, 8 * D, -2 * D}, {2 * D, 12 * D, 2 * D}}}, "water", {0, -10, 0}};
  expect_no_crossing(vessel, 0.1, options);
}

TEST_P(Walls, ACupHoldsHoweverThin) {
  for (const double wall : {0.1 * D, 0.5 * D, D}) {
    SCOPED_TRACE(wall);
    const double radius = 4.5 * D;
    const double rim = 14 * D;
    const TurnedMesh cup(
        {{0, -wall}, {radius + wall, -wall}, {radius + wall, rim}, {radius, rim}, {radius, 0}, {0, 0}});
    Vessel vessel{liquid_alone({Cylinder{{}, {0, 6 * D, 0}, 0.98 * radius}}),
                  [=](Vec3 p) { return p.y > -wall / 2 && ring_radius(p) < radius + wall / 2; }, rim};
    vessel.scene.solids = {cup.solid()};
    expect_tight(vessel, {{-14 * D, -2 * D, -3 * D}, {-8 * D, 5 * D, 3 * D}}, options());
  }
}

TEST_P(Walls, ABowlOfOneSheetHolds) {
  const double radius = 8 * D;
  std::vector<std::array<double, 2>> profile;
  for (int ring = 0; ring <= 10; ++ring) {
    const double angle = std::numbers::pi / 20 * ring;
    profile.push_back({radius * std::sin(angle), radius * (1 - std::cos(angle))});
  }
  const TurnedMesh bowl(profile);
  Vessel vessel{liquid_alone({Box{{-radius, 0, -radius}, {radius, 4 * D, radius}}}),
                [=](Vec3 p) { return std::hypot(ring_radius(p), p.y - radius) < 0.998 * radius; }, radius};
  vessel.scene.solids = {bowl.solid()};
  vessel.scene.solids[0].container = true;
  vessel.scene.fluids[0].inside = "vessel";
  expect_tight(vessel, {{-16 * D, -2 * D, -3 * D}, {-10 * D, 3 * D, 3 * D}}, options());
}

TEST_P(Walls, AFineMeshHoldsWhatStartsJustInsideIt) {
  const double radius = 6 * D;
  const TurnedMesh cup({{0, 0}, {radius, 0}, {radius, 8 * D}}, 600);
  Points ring;
  for (int place = 0; place < 36; ++place) {
    const double angle = 2 * std::numbers::pi * place / 36;
    ring.positions.push_back(Vec3{std::cos(angle), 0, std::sin(angle)} * (radius - 0.002 * D) + Vec3{0, 2 * D, 0});
  }
  Scene scene = liquid_alone({ring});
  scene.solids = {cup.solid()};
  Simulation simulation(scene, options());
  EXPECT_LT(length(simulation.frame().positions[0] - ring.positions[0]), 1e-5 * D);
  simulation.advance(0.15);
  const Frame frame = simulation.frame();
  ASSERT_EQ(frame.size(), 36);
  for (const Vec3& position : frame.positions) EXPECT_LT(std::hypot(position.x, position.z), radius - 0.2 * D);
}

TEST_P(Walls, NothingCrossesEvenWhenAFixedStepIsFarTooLong) {
  const Box box{{}, {0.3, 0.3, 0.3}};
  Scene scene = liquid_alone({Box{{0.1, 0.1, 0.1}, {0.2, 0.2, 0.2}}});
  // With a fixed number of rounds too, the step does not give way.
  scene.solver = {.fixed_step = 0.004, .min_iterations = 50, .max_iterations = 50};
  scene.solids = {tank(box)};
  // All of it lands in one corner, and what comes of such a heap hangs on rounding.
  for (int turn = 0; turn < 6; ++turn) {
    scene.fluids[0].velocity = {-30.0 - turn, -41, 23.0 + turn};
    Simulation simulation(scene, options());
    watch_until(simulation, 0.1, [&](const Frame& frame) {
      for (const Vec3& position : frame.positions) ASSERT_TRUE(holds(box, position));
    });
    EXPECT_LT(simulation.statistics().max_density_error, 1);
  }
}

TEST_P(Walls, APlungerThatCrushesLiquidPushesNoneOutOfItsTank) {
  const Box box{{}, {0.16, 0.3, 0.16}};
  Scene scene = liquid_alone({Box{{}, {0.16, 2 * D, 0.16}}});
  scene.solids = {tank(box), {"plunger", {Box{{D, 3 * D, D}, {7 * D, 9 * D, 7 * D}}}}};
  scene.solids[1].motion = Motion{.keyframes = {{0}, {0.1, {0, -3.5 * D, 0}}}};
  Simulation simulation(scene, options());
  watch_until(simulation, 0.15, [&](const Frame& frame) {
    for (const Vec3& position : frame.positions) ASSERT_TRUE(holds(box, position));
  });
}

TEST_P(Walls, LiquidThatStartsOnASheetComesFree) {
  Scene scene = liquid_alone({Box{{0, -0.01, 0}, {0.1, 0.05, 0.1}}});
  scene.solids = {tank({{-1, 0, -1}, {1, 1, 1}})};
  Simulation simulation(scene, options());
  simulation.advance(0.2);
  for (const Vec3& position : simulation.frame().positions) EXPECT_GT(std::abs(position.y), 0.2 * D);
}

}  // namespace
}  // namespace octosph
