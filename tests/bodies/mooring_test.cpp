#include <gmock/gmock.h>

#include <numbers>

#include "bodies/links.h"
#include "rig.h"

namespace octosph {
namespace {

using bodies::Cable, bodies::Catenary, bodies::Reach;

constexpr double CUBE_WEIGHT = 500 * 0.008 * G;

Scene moored(const Mooring& line, Vec3 gravity = {0, -G, 0}) {
  Scene scene{.gravity = gravity, .moorings = {line}};
  scene.moorings[0].name = "line";
  scene.moorings[0].solid = "body";
  return scene;
}

double tension_of(const bodies::Bodies& bodies, const Scene& scene) {
  return bodies.links()->reading(scene, {.name = "p", .kind = Probe::Kind::tension, .link = "line"});
}

double tension_of(const Rig& rig) { return tension_of(rig.bodies, rig.scene); }

/// Follows a line in small elements, from a point where it has this tension. Returns where it ends, and leaves the
/// tension there.
Reach follow(const Cable& cable, Reach point, Reach& tension, double length) {
  constexpr int ELEMENTS = 20'000;
  for (int element = 0; element < ELEMENTS; ++element) {
    const double weight = (point.up < cable.level ? cable.wet_weight : cable.dry_weight) * length / ELEMENTS;
    const Reach mean{tension.across, tension.up + weight / 2};
    const double share = length / ELEMENTS * (1 / std::hypot(mean.across, mean.up) + 1 / cable.stiffness);
    point = {point.across + share * mean.across, point.up + share * mean.up};
    tension.up += weight;
  }
  return point;
}

TEST(Catenary, FindsTheTensionOfRandomLines) {
  std::mt19937_64 generator(7);
  for (int trial = 0; trial < 60; ++trial) {
    const Vec3 a = random_vector(generator, 1);
    const Vec3 b = random_vector(generator, 1);
    Cable cable{.length = 2, .stiffness = std::pow(10, 5 + 3 * a.x), .wet_weight = 0.7, .dry_weight = 1, .level = a.y};
    Reach tension{std::pow(10, 0.5 + a.z), 0};
    Reach end;
    if (trial % 3 == 0) {
      cable.bed = -100;
      tension.up = 3 * b.x;
      end = follow(cable, {}, tension, cable.length);
    } else {
      // It lies on the bed from the anchor, or comes down to it first.
      const double falling = trial % 3 == 1 ? 0 : 0.3 + 0.2 * b.y;
      const double lying = 0.5 + 0.4 * b.z;
      Reach at_anchor = tension;
      const Reach anchor = follow(cable, {}, at_anchor, falling);
      end = follow(cable, {anchor.across + lying * (1 + tension.across / cable.stiffness), 0}, tension,
                   cable.length - falling - lying);
      cable.bed = -anchor.up;
      cable.level -= anchor.up;
      end.up -= anchor.up;
    }
    const Reach found = Catenary(cable, end).tension();
    const double size = std::hypot(tension.across, tension.up);
    EXPECT_NEAR(found.across, tension.across, 0.002 * size) << trial;
    EXPECT_NEAR(found.up, tension.up, 0.002 * size) << trial;
  }
}

TEST(Catenary, ItsFlexibilityUndoesAChangeOfTension) {
  for (const Reach end : {Reach{1.6, 0.8}, Reach{1.7, 1.0}, Reach{1.9, 0.63}, Reach{1.95, -0.2}}) {
    const Cable cable{2, 1e4, 1, 1, 0, -0.3};
    const Catenary line(cable, end);
    const Reach moved = Catenary(cable, {end.across + 1e-6, end.up + 2e-6}).tension();
    const Reach change{moved.across - line.tension().across, moved.up - line.tension().up};
    const auto [across, mixed, up] = line.flexibility();
    EXPECT_NEAR(across * change.across + mixed * change.up, 1e-6, 5e-8) << end.up;
    EXPECT_NEAR(mixed * change.across + up * change.up, 2e-6, 5e-8) << end.up;
  }
}

TEST(Moorings, ASlackLineWeighsOnlyWhatHangs) {
  const Mooring line{
      .fairlead = {0, 1, 0}, .anchor = {0.5, 0, 0}, .length = 3, .mass_per_meter = 0.2, .stiffness = 1e9};
  EXPECT_NEAR(tension_of(Rig({loose(cube({0, 1, 0}))}, moored(line))), 0.2 * G, 1e-6);

  // The bed is the floor under the anchor, or where the scene says.
  Mooring raised = line;
  raised.anchor.y = 0.8;
  EXPECT_NEAR(tension_of(Rig({loose(cube({0, 1, 0})), slab()}, moored(raised))), 0.2 * G, 1e-6);
  raised.seabed = 0.5;
  EXPECT_NEAR(tension_of(Rig({loose(cube({0, 1, 0})), slab()}, moored(raised))), 0.1 * G, 1e-6);
}

TEST(Moorings, ALineIsLighterUnderWaterWhicheverWayIsUp) {
  for (const Vec3 up : {Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    Scene scene = moored(
        {.fairlead = up, .anchor = {0.5, 0, 0}, .length = 3, .mass_per_meter = 0.2, .stiffness = 1e9, .diameter = 0.01},
        -G * up);
    const Part body = loose(cube(up));
    scene.spacing = 0.02;
    scene.solids = {body.solid};
    scene.fluids.resize(1);
    const std::vector<std::vector<Vec3>> liquid{{Vec3{0.5, 0, 0} + 0.59 * up, {0.5, 0, 0}, Vec3{3, 0, 0} + 5 * up}};
    const double displaced = 1000 * std::numbers::pi / 4 * 0.01 * 0.01;
    EXPECT_NEAR(tension_of(bodies::Bodies(scene, {body.surface}, {liquid}), scene), (0.2 - 0.6 * displaced) * G, 1e-6);
    scene.moorings[0].diameter = 0.02;
    EXPECT_THAT([&] { bodies::Bodies(scene, {body.surface}, {liquid}); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("moorings.0.diameter: the line displaces")));
  }
}

TEST(Moorings, ABodyBouncesOnASoftLineWithItsPeriod) {
  Rig rig({loose(cube({}))}, moored({.fairlead = {}, .anchor = {0, 1, 0}, .length = 1, .stiffness = 400}));
  rig.run(4.5 * 2 * std::numbers::pi * std::sqrt(4.0 / 400));
  EXPECT_NEAR(rig[0].pose.position.y, -2 * CUBE_WEIGHT / 400, 0.002);
  EXPECT_NEAR(tension_of(rig), 2 * CUBE_WEIGHT, 1);
}

TEST(Moorings, AStiffLineSnapsTautAndThenBearsItsBody) {
  for (const double mass_per_meter : {0.0, 1e-3, 0.5}) {
    for (const double stiffness : {1e7, 1e12}) {
      const Mooring line{.fairlead = {0, 0.1, 0},
                         .anchor = {0, 0.8, 0},
                         .length = 1,
                         .mass_per_meter = mass_per_meter,
                         .stiffness = stiffness};
      Rig rig({loose(cube({}))}, moored(line));
      double lowest = 0;
      while (rig.time < 2) {
        rig.step();
        lowest = std::min(lowest, rig[0].pose.position.y);
      }
      EXPECT_GT(lowest, -0.301) << mass_per_meter << ' ' << stiffness;
      EXPECT_NEAR(rig[0].pose.position.y, -0.3, 1e-4) << mass_per_meter << ' ' << stiffness;
      EXPECT_NEAR(tension_of(rig) / CUBE_WEIGHT, 1, 0.001) << mass_per_meter << ' ' << stiffness;
    }
  }
}

TEST(Moorings, ABodySwingsOnAStiffLineAsAPendulum) {
  const Vec3 start = turn_by({0.3, 0, 0}) * Vec3{0, -1, 0};
  for (const double mass_per_meter : {0.0, 1e-3}) {
    Rig rig({loose(cube(start))},
            moored({.fairlead = start, .length = 1, .mass_per_meter = mass_per_meter, .stiffness = 1e8}));
    rig.run(3 * 4 * std::comp_ellint_1(std::sin(0.15)) / std::sqrt(G));
    EXPECT_TRUE(near(rig[0].pose.position, start, 0.005)) << mass_per_meter;
  }
}

TEST(Moorings, APullDrawsABodyToWhereTheCatenaryBalancesIt) {
  Part body = loose(cube({1.5, 0.5, 0}));
  body.solid.lock = {false, true, false, true, true, true};
  Scene scene = moored({.fairlead = {1.5, 0.5, 0}, .length = 2, .mass_per_meter = 1, .stiffness = 1e8});
  scene.joints = {{.kind = Joint::Kind::slider, .solids = {"body"}, .axis = {1, 0, 0}, .damping = 40}};
  Rig rig({body}, scene);
  rig.bodies.apply_load(0, {{10, 0, 0}});
  rig.run(5);
  const double a = 10 / G;
  const double hanging = std::sqrt(0.5 * (0.5 + 2 * a));
  EXPECT_NEAR(rig[0].pose.position.x, 2 - hanging + a * std::asinh(hanging / a), 1e-4);
  EXPECT_NEAR(tension_of(rig), 10 + G * 0.5, 0.01);
}

TEST(Moorings, ALineThatCannotReachIsRefused) {
  const auto start_with = [](double length, double stiffness) {
    return [=] {
      Rig({loose(cube({0, 1, 0}))}, moored({.fairlead = {0, 1, 0}, .length = length, .stiffness = stiffness}));
    };
  };
  const auto is_refused =
      testing::ThrowsMessage<InputError>(testing::HasSubstr("moorings.0.length: the line is too short"));
  EXPECT_THAT(start_with(0.9, 10), is_refused);
  EXPECT_THAT(start_with(0.99, 1e8), is_refused);
  EXPECT_NO_THROW(start_with(0.99, 1e3)());
  EXPECT_NO_THROW(start_with(0.9999, 1e8)());
}

}  // namespace
}  // namespace octosph
