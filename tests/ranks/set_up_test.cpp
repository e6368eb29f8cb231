// Each rank also sets the scene up alone, and compares. No test may stop early, since the other ranks would wait.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "bodies/links.h"
#include "fill/shared_lists.h"
#include "ranks/launched.h"
#include "setup/setup.h"
#include "support/random_scene.h"
#include "support/shapes.h"

namespace octosph {
namespace {

using testing::Contains, testing::HasSubstr;

const DeviceInfo large_cpu{
    .backend = "cpu", .available = true, .description = "", .memory_bytes = std::uint64_t(1) << 40U};
const Solid closed_unit_tank{"tank", {unit_box}, true};

setup::Setup set_up_on(Ranks& ranks, const Scene& scene, const DeviceInfo& device = large_cpu) {
  return setup::set_up(scene, device, TreeBuilder::device, {}, {.ranks = &ranks});
}

std::string message_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

template <class T>
bool have_same_bytes(const std::vector<T>& one, const std::vector<T>& other) {
  return std::ranges::equal(std::as_bytes(std::span(one)), std::as_bytes(std::span(other)));
}

std::vector<uint> ids_of(const sph::Problem& problem) {
  std::vector<uint> ids;
  problem.particles.for_each_part(problem.units.coordinates,
                                  [&](const sph::HostColumns& part, std::uint64_t /*first_id*/) {
                                    for (std::size_t i = 0; i < part.front().size(); ++i)
                                      ids.push_back(part.of(sph::CELLS)[i].id);
                                  });
  return ids;
}

void expect_same_particles(const sph::Problem& shared, const sph::Problem& alone) {
  Ranks& ranks = *shared.ranks;
  std::vector<uint> ids;
  for (std::size_t fluid = 0; fluid < alone.particles.fluids.size(); ++fluid) {
    const sph::FirstFluid& own = shared.particles.fluids.at(fluid);
    const sph::FirstFluid& whole = alone.particles.fluids[fluid];
    EXPECT_TRUE(ranks.join(own.points) == whole.points);
    EXPECT_TRUE(ranks.join(own.added_velocities) == whole.added_velocities);
    const std::uint64_t first_id = whole.first_id + fill::stretch_of(own.points.size(), ranks).first;
    for (std::size_t i = 0; i < own.points.size(); ++i) ids.push_back(uint(first_id + i));
    // Housings and overflow take some after the shares are made even.
    EXPECT_LE(double(own.points.size()), 1.25 * double(whole.points.size()) / ranks.count() + 1);
  }
  EXPECT_TRUE(ids_of(shared) == ids);
  EXPECT_EQ(shared.particles.count(), ids.size());
}

/// What the problem has been fitted to the liquid with, apart from its walls.
std::vector<double> fitted_numbers(const Scene& scene, const sph::Problem& problem) {
  std::vector<double> numbers;
  const auto add = [&](Vec3 vector) { numbers.insert(numbers.end(), {vector.x, vector.y, vector.z}); };
  add(problem.units.coordinates.metres({}));
  for (const sph::SampleLattice& lattice : problem.measures.lattices) {
    add(lattice.first);
    add(lattice.point(lattice.size() - 1));
  }
  for (const sph::PaddleGauge& gauge : problem.paddle_gauges) {
    numbers.push_back(gauge.depth);
    for (const Vec3 point : gauge.points) add(point);
  }
  for (const sph::DampedZone& zone : problem.absorbers) {
    add(zone.corner);
    add(zone.current);
    add({zone.horizontal_rate, zone.vertical_rate, zone.current_rate});
    numbers.insert(numbers.end(), zone.shares.begin(), zone.shares.end());
  }
  for (const sph::Section& section : problem.sections) numbers.push_back(section.kind.material);
  for (const Probe& probe : scene.probes) {
    if (probe.kind == Probe::Kind::tension) numbers.push_back(problem.bodies.links()->reading(scene, probe));
  }
  return numbers;
}

SceneReport expect_same_set_up(const Scene& scene) {
  const setup::Setup alone = set_up_on(Ranks::alone(), scene);
  const setup::Setup shared = set_up_on(test::launched_ranks(), scene);
  expect_same_particles(shared.problem, alone.problem);
  EXPECT_EQ(fitted_numbers(scene, shared.problem), fitted_numbers(scene, alone.problem));
  EXPECT_TRUE(have_same_bytes(shared.problem.solids, alone.problem.solids));
  const auto fields = [](const SceneReport& report) {
    return std::tie(report.particles, report.particles_by_fluid, report.left_out, report.memory_bytes, report.warnings);
  };
  EXPECT_EQ(fields(shared.report), fields(alone.report));
  return shared.report;
}

std::string expect_same_refusal(const Scene& scene) {
  std::string message = message_of([&] { set_up_on(test::launched_ranks(), scene); });
  EXPECT_EQ(message, message_of([&] { set_up_on(Ranks::alone(), scene); }));
  return message;
}

Scene example_scene(const std::string& name, const std::vector<std::string>& overrides = {}) {
  return Scene::load(std::filesystem::path(OCTOSPH_SOURCE_DIR) / "examples" / (name + ".json"), overrides);
}

using SetUpOnRanks = WithFiles;

TEST_F(SetUpOnRanks, MatchesOneRankForTheExamples) {
  for (const char* name : {"braking_tank", "dam_break", "dye", "floating", "flood", "flume", "marin", "moored_buoy",
                           "oil_on_water", "planar", "sprinkler", "stirrer", "surge", "wave_flap", "weir"}) {
    SCOPED_TRACE(name);
    Scene scene = example_scene(name);
    scene.spacing *= 2;
    expect_same_set_up(scene);
  }
}

TEST_F(SetUpOnRanks, MatchesOneRankForRandomScenes) {
  for (std::uint32_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    expect_same_set_up(RandomScene(seed).scene);
  }
}

TEST_F(SetUpOnRanks, LeavesSomeRanksWithNoParticles) {
  Scene scene = scene_of(0.1, {Box{{0, 0, 0}, {0.1, 0.1, 0.1}}}, {closed_unit_tank});
  scene.fluids[0].seed = 1;
  scene.fluids.insert(scene.fluids.begin(), {.shape = {Box{{2, 0, 0}, {3, 1, 1}}}, .inside = "tank"});
  scene.maps = {{.name = "map"}};
  EXPECT_EQ(expect_same_set_up(scene).particles, 1U);
}

TEST_F(SetUpOnRanks, EvensOutWhatASolidLeaves) {
  for (const double side : {-0.2, 0.2}) {
    const Solid block{"block", {.geometry = unit_box, .translate = {0, 0, side}}};
    EXPECT_EQ(expect_same_set_up(scene_of(0.1, {unit_box}, {block})).particles, 200U);
  }
}

TEST_F(SetUpOnRanks, MatchesForOverlappingSeededRandomAndGivenFluids) {
  Points given{.positions = particles_of(scene_of(0.05, {Sphere{{0.8, 0.8, 0.8}, 0.3}}))};
  given.positions.push_back(given.positions.front());
  given.velocities = given.positions;
  for (const int dimensions : {2, 3}) {
    Scene scene = scene_of(0.05, {Sphere{{0.5, 0.5, 0.5}, 0.4}}, {{"post", {Box{{0.3, 0, 0.3}, {0.62, 1, 0.62}}}}});
    scene.dimensions = dimensions;
    scene.fluids.push_back({.shape = {given}, .velocity = {1, 0, 0}});
    scene.fluids.push_back({.shape = {Sphere{{0.2, 0.5, 0.2}, 0.3}}, .random = RandomFill{500, 3}, .level = 0.6});
    scene.fluids.push_back({.shape = {Box{{0.01, 0.01, 0.01}, {1, 1, 1}}}, .seed = 7});
    scene.fluids[0].seed = 5;
    scene.grids = {{.name = "grid"}};
    EXPECT_GT(expect_same_set_up(scene).left_out, 0U);
  }
}

TEST_F(SetUpOnRanks, KnowsWhichSitesTheOtherRanksKept) {
  constexpr std::uint64_t SITES = 101;
  const auto [first, end] = test::launched_ranks().part_of(SITES);
  std::vector<bool> own;
  for (std::uint64_t site = first; site < end; ++site) own.push_back(site % 3 == 0);
  const fill::KeptItems kept(own, test::launched_ranks());
  for (std::uint64_t site = 0; site < SITES; ++site) EXPECT_EQ(kept.has(site), site % 3 == 0);
}

TEST_F(SetUpOnRanks, LeavesOutTheSameOverflow) {
  for (const Vec3 gravity : {Vec3{0, -9.81, 0}, Vec3{0, 0, -9.81}, Vec3{1, 2, 9}, Vec3{}}) {
    Scene scene = scene_of(0.05, {Box{{0, 0, 0}, {0.5, 1, 1}}}, {{"tank", {Box{{0, 0, 0}, {0.98, 0.98, 0.98}}}, true}});
    scene.gravity = gravity;
    scene.fluids.push_back({.shape = {Box{{0.5, 0, 0}, {1, 1, 1}}}});
    for (Fluid& fluid : scene.fluids) fluid.inside = "tank";
    EXPECT_THAT(expect_same_set_up(scene).warnings, Contains(HasSubstr("too full")));
  }
}

TEST_F(SetUpOnRanks, FindsASheetThatCutsAFluidBetweenRanks) {
  const geometry::TriangleMesh sheet{{{-1, -1, 0.31}, {4, -1, 0.31}, {-1, 4, 0.31}}, {{0, 1, 2}}};
  Scene scene = scene_of(0.1, {Box{{0, 0, 0}, {1, 1, 0.9}}}, {{"sheet", {obj(sheet)}}});
  EXPECT_THAT(expect_same_set_up(scene).warnings, Contains(HasSubstr("cut in two")));
  scene.fluids[0].random = RandomFill{900};
  expect_same_set_up(scene);
}

TEST_F(SetUpOnRanks, KeepsTheSameDetailOfAWallNearParticles) {
  const Mesh ball = obj(surface_of({Sphere{{0.5, 0.5, 0.5}, 0.327}}, {}, 0.005));
  expect_same_set_up(scene_of(0.1, {unit_box}, {{"ball", {ball}}}));
}

TEST_F(SetUpOnRanks, ClearsTheSameHousings) {
  Scene scene = scene_of(0.05, {unit_box});
  scene.emitters = {{.center = {0.5, 0.5, 0.3}, .direction = {1, 0, 0}, .radius = 0.15, .speed = {{0, 1}}}};
  EXPECT_GT(expect_same_set_up(scene).left_out, 0U);
}

TEST_F(SetUpOnRanks, FitsTheSamePaddlesAndAbsorbers) {
  Scene scene = example_scene("flume", {"dimensions=3", "spacing=0.05"});
  scene.fluids.push_back(
      {.shape = {Box{{2, 0.3, 0}, {4, 0.4, 0.5}}}, .velocity = {0.3, 0, 0.1}, .random = RandomFill{800}});
  expect_same_set_up(scene);
}

TEST_F(SetUpOnRanks, FindsTheLiquidAtAnOpening) {
  Scene scene = scene_of(0.1, {Box{{0, 0, 0}, {1, 0.5, 0.5}}}, {closed_unit_tank});
  scene.materials.push_back({"oil", 800, 0.1});
  scene.fluids.insert(scene.fluids.begin(), {{Box{{0, 0, 0.5}, {1, 0.5, 1}}}, "oil"});
  scene.openings = {{.center = {0.5, 0.25, 0}, .direction = {0, 0, 1}, .size = {{0.5, 0.5}}, .speed = {{0, 1}}}};
  expect_same_set_up(scene);
  scene.openings[0].center.y = 0.75;
  EXPECT_THAT(expect_same_refusal(scene), HasSubstr("none starts at the opening"));
}

TEST_F(SetUpOnRanks, RefusesABadSceneOnEveryRank) {
  const Solid block{"block", {Box{{-1, -1, -1}, {2, 2, 2}}}};
  EXPECT_THAT(expect_same_refusal(scene_of(0.1, {unit_box}, {block})), HasSubstr("it all lies inside solid"));
  EXPECT_THAT(expect_same_refusal(scene_of(10, {unit_box})), HasSubstr("too thin"));
  Scene scene = scene_of(0.1, {unit_box});
  scene.fluids.push_back({{Points{.positions = {{1e9, 0, 0}}}}});
  EXPECT_THAT(expect_same_refusal(scene), HasSubstr("two billion spacings"));
  scene = example_scene("moored_buoy", {"spacing=0.05", "moorings.1.diameter=0.1"});
  EXPECT_THAT(expect_same_refusal(scene), HasSubstr("would float"));
}

TEST_F(SetUpOnRanks, HasTheLimitOfTheSmallestDeviceOnEachRank) {
  Ranks& ranks = test::launched_ranks();
  DeviceInfo small = large_cpu;
  small.memory_bytes = 1 << 20;
  const DeviceInfo& own = ranks.rank() == ranks.count() - 1 ? small : large_cpu;
  const std::uint64_t limit = setup::particle_limit(own, TreeBuilder::device, ranks);
  EXPECT_EQ(limit, ranks.count() * setup::particle_limit(small, TreeBuilder::device));
  Scene scene = scene_of(0.1, {unit_box});
  scene.fluids[0].random = RandomFill{limit};
  EXPECT_EQ(set_up_on(ranks, scene, own).report.particles, limit);
  scene.fluids[0].random = RandomFill{limit + 1};
  EXPECT_THAT(message_of([&] { set_up_on(ranks, scene, own); }), HasSubstr(fmt::format("holds at most {}", limit)));
}

TEST_F(SetUpOnRanks, RefusesWhatCannotBeShared) {
  Ranks& ranks = test::launched_ranks();
  if (!ranks.are_several()) GTEST_SKIP();
  const auto refusal = [&](Backend of_first, TreeBuilder builder, uint worlds) {
    DeviceInfo device = large_cpu;
    if (ranks.is_first()) device.kind = of_first;
    return message_of(
        [&] { setup::set_up(scene_of(0.1, {unit_box}), device, builder, {}, {.worlds = worlds, .ranks = &ranks}); });
  };
  EXPECT_THAT(refusal(Backend::d3d11, TreeBuilder::device, 0), HasSubstr("Direct3D"));
  EXPECT_THAT(refusal(Backend::cpu, TreeBuilder::host, 0), HasSubstr("host tree"));
  EXPECT_THAT(refusal(Backend::cpu, TreeBuilder::device, 2), HasSubstr("batch"));
  EXPECT_THAT(refusal(Backend::cuda, TreeBuilder::device, 0), HasSubstr("rank 0 has the back end cuda, but rank 1"));
}

}  // namespace
}  // namespace octosph
