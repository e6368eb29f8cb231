// The solver on several ranks against the same on one, which every rank runs for itself.
#include <gmock/gmock.h>

#include <filesystem>
#include <map>

#include "ranks/launched.h"
#include "simulation/saving.h"
#include "simulation/starting.h"
#include "sph/step/solver.h"
#include "support/backends.h"
#include "support/every_feature.h"

namespace octosph {
namespace {

using test::launched_ranks;

class OnRanks : public BackendTest {
 protected:
  static Simulation shared(const Scene& scene) {
    return start_simulation(scene, options(), {.ranks = &launched_ranks()});
  }
  static Simulation alone(const Scene& scene) { return start_simulation(scene, options(), {}); }

  static void expect_same_step_after(const Scene& scene, int steps);
};

INSTANTIATE_TEST_SUITE_P(, OnRanks, testing::Values(Backend::cpu, Backend::cuda), backend_suffix);

void take_steps(Simulation& simulation, int steps) {
  for (int done = 0; done < steps; ++done) simulation.step(HUGE_VAL);
}

void copy_state(const Simulation& alone, Simulation& shared) {
  checkpoint::Checkpoint sections;
  checkpoint::Archive saving = checkpoint::Archive::saving_to(sections);
  serialize(alone, saving);
  const std::uint64_t count = alone.statistics().particles;
  const Ranks::Part part = launched_ranks().part_of(count);
  for (auto& [name, bytes] : sections) {
    if (name.starts_with("particles.") && bytes.size() == count * sizeof(uint4))
      bytes = bytes.substr(part.first * sizeof(uint4), part.size() * sizeof(uint4));
  }
  checkpoint::Archive restoring = checkpoint::Archive::restoring_from(sections);
  serialize(shared, restoring);
}

// By id. The lists may hold a few more in their margin.
std::map<uint, std::vector<uint>> neighbor_sets(const Simulation& simulation) {
  const sph::Particles& particles = solver_of(simulation).particles();
  const uint with_halo = particles.count() + particles.halo_count();
  const std::vector<uint4> cells = particles.columns()[sph::CELLS.column].read(with_halo);
  const std::vector<uint4> locals = particles.columns()[sph::LOCALS.column].read(with_halo);
  const tree::Octree::HostLists lists = particles.tree().read_lists(particles.count());
  std::map<uint, std::vector<uint>> sets;
  for (uint i = 0; i < particles.count(); ++i) {
    std::vector<uint>& set = sets[cells[i].w];
    for (uint entry = 0; entry < lists.reader().length(i); ++entry) {
      const uint j = entry_in(lists.reader().batch(i, entry / 4), entry);
      const float3 offset = sph::local_offset<float>(particles.space, std::bit_cast<sph::Local>(locals[i]),
                                                     std::bit_cast<sph::Local>(locals[j]));
      if (j != i && length(offset) < SUPPORT) set.push_back(cells[j].w);
    }
    std::ranges::sort(set);
  }
  return sets;
}

void expect_same_neighbors(const Simulation& alone, const Simulation& shared) {
  const auto expected = neighbor_sets(alone);
  const auto found = neighbor_sets(shared);
  ASSERT_EQ(launched_ranks().sum(found.size()), expected.size());
  for (const auto& [id, set] : found) ASSERT_EQ(set, expected.at(id)) << "of particle " << id;
}

void expect_same_liquid(const Simulation& alone, const Simulation& shared) {
  const Frame expected = alone.frame();
  const Frame found = shared.frame();
  ASSERT_EQ(launched_ranks().sum(found.size()), expected.size());
  const double allowed = 1e-4 * std::max(max_speed(expected), G * alone.time() / double(alone.statistics().steps + 1));
  const double pressures = max_over(expected, [&](std::size_t i) { return std::abs(expected.pressures[i]); });
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto same = std::size_t(std::ranges::lower_bound(expected.ids, found.ids[i]) - expected.ids.begin());
    ASSERT_EQ(expected.ids.at(same), found.ids[i]);
    ASSERT_LE(length(velocity_of(found, i) - velocity_of(expected, same)), allowed) << "of particle " << found.ids[i];
    ASSERT_NEAR(found.pressures[i], expected.pressures[same], 1e-3 * pressures) << "of particle " << found.ids[i];
    for (std::size_t scalar = 0; scalar < found.scalars.size(); ++scalar)
      ASSERT_NEAR(found.scalars[scalar].values[i], expected.scalars[scalar].values[same], 1e-4);
  }
  for (std::size_t solid = 0; solid < found.poses.size(); ++solid)
    EXPECT_LT(length(found.poses[solid].position - expected.poses[solid].position), 1e-4 * alone.scene().spacing);
}

template <class Number>
void expect_near(const std::vector<Number>& found, const std::vector<Number>& expected, std::string_view what) {
  double largest = 0;
  for (const double value : expected) largest = std::max(largest, std::abs(value));
  ASSERT_EQ(found.size(), expected.size()) << what;
  for (std::size_t i = 0; i < found.size(); ++i) ASSERT_NEAR(found[i], expected[i], 1e-3 * largest) << what << ' ' << i;
}

std::vector<double> panel_pressures(const Simulation& simulation) {
  std::vector<double> pressures;
  for (const auto& surface : solver_of(simulation).loads().stresses().surfaces()) {
    for (const sph::PanelStress& stress : surface.stresses) pressures.push_back(stress.pressure);
  }
  return pressures;
}

void expect_same_readings(const Simulation& alone, const Simulation& shared) {
  expect_near(shared.probe_values(), alone.probe_values(), "probe column");
  expect_near(panel_pressures(shared), panel_pressures(alone), "panel");
  for (std::size_t index = 0; index < solver_of(alone).field_samplers().size(); ++index) {
    const auto expected = solver_of(alone).field_samplers()[index].read({});
    const auto found = solver_of(shared).field_samplers()[index].read({});
    for (std::size_t field = 0; field < found.size(); ++field)
      expect_near(found[field].values, expected[field].values, found[field].name);
  }
}

void OnRanks::expect_same_step_after(const Scene& scene, int steps) {
  Simulation one = alone(scene);
  Simulation several = shared(scene);
  take_steps(one, steps);
  copy_state(one, several);
  expect_same_neighbors(one, several);
  for (Simulation* simulation : {&one, &several}) {
    solver_of(*simulation).loads().stresses().measure_next_step();
    take_steps(*simulation, 1);
  }
  ASSERT_EQ(several.time(), one.time());
  expect_same_liquid(one, several);
  expect_same_readings(one, several);
}

TEST_P(OnRanks, AStepIsThatOfOneRankInScenesWithEveryPass) {
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(OCTOSPH_SOURCE_DIR "/tests/equivalence")) {
    if (entry.path().extension() == ".json") files.insert(entry.path());
  }
  ASSERT_GT(files.size(), 5);
  for (const auto& file : files) {
    SCOPED_TRACE(file);
    expect_same_step_after(Scene::load(file), 12);
  }
  expect_same_step_after(every_feature(1e-3), 10);
}

TEST_P(OnRanks, AStepIsThatOfOneRankInAHydraulicEngineersScenes) {
  for (const char* name : {"flume", "weir", "wave_flap", "moored_buoy", "flood", "surge", "mud", "dye"}) {
    SCOPED_TRACE(name);
    Scene scene = Scene::load(std::string(OCTOSPH_SOURCE_DIR "/examples/") + name + ".json");
    scene.spacing *= 2;
    expect_same_step_after(scene, 8);
  }
  expect_same_step_after(Scene::load(OCTOSPH_SOURCE_DIR "/examples/rough_channel.json"), 3);
}

// They have enough particles for the multigrid's fine levels to be spread over the ranks.
TEST_P(OnRanks, AStepIsThatOfOneRankInLargeScenes) {
  const double root = std::sqrt(double(launched_ranks().count()));
  Scene plane = pool({std::round(110 * root) * D, std::round(80 * root) * D, D});
  plane.dimensions = 2;
  plane.fluids[0].velocity = {1, 0, 0};
  Scene channel = pool({std::round(20 * root) * D, std::round(21 * root) * D, 22 * D});
  channel.fluids[0].velocity = {1, 0, 0.5};
  channel.periodic[2] = Interval{0, 22 * D};
  for (const auto& [scene, level] : {std::pair{plane, 2u}, std::pair{channel, 1u}}) {
    expect_same_step_after(scene, 2);
    if (launched_ranks().are_several()) {
      EXPECT_EQ(solver_of(shared(scene)).particles().decomposition()->stretches().level, level);
    }
  }
}

TEST_P(OnRanks, ANewParticleUnderWaterTakesThePressureOfOneRank) {
  Scene scene = pool({0.3, 0.24, 0.24});
  scene.emitters = {{.center = {0.1, 0.12, 0.12}, .direction = {1, 0, 0}, .radius = 0.08, .speed = {{0, 1}}}};
  Simulation simulation = alone(scene);
  int steps = 0;
  for (; simulation.statistics().particles_emitted == 0; ++steps) take_steps(simulation, 1);
  expect_same_step_after(scene, steps - 1);
}

TEST_P(OnRanks, TheStartIsThatOfOneRank) {
  Scene scene = pool({0.3, 0.2, 0.2});
  scene.solids.push_back({.name = "ball", .shape = {Sphere{{0.15, 0.1, 0.1}, 0.06}}});
  Simulation one = alone(scene);
  Simulation several = shared(scene);
  EXPECT_EQ(several.statistics().particles, one.statistics().particles);
  const Frame expected = one.frame();
  const Frame found = several.frame();
  for (std::size_t i = 0; i < found.size(); ++i) {
    ASSERT_LT(length(found.positions[i] - expected.positions[found.ids[i]]), 1e-3 * D);
    ASSERT_NEAR(found.pressures[i], expected.pressures[found.ids[i]], 2);
  }
}

TEST_P(OnRanks, ARunRepeatsBitForBit) {
  const auto hash_of_a_run = [] {
    Simulation simulation = shared(every_feature(1e-3));
    take_steps(simulation, 15);
    return simulation.state_hash();
  };
  EXPECT_EQ(hash_of_a_run(), hash_of_a_run());
}

TEST_P(OnRanks, TheLoadStaysEvenThroughADamBreak) {
  Simulation simulation = shared(small_dam_break());
  while (simulation.time() < 0.6) {
    take_steps(simulation, 1);
    const uint most = launched_ranks().maximum(solver_of(simulation).particles().count());
    ASSERT_LE(most, 1.15 * 720 / launched_ranks().count());
  }
}

TEST_P(OnRanks, ARankMayHaveNoParticles) {
  Scene scene = pool({0.2, 0.2, 0.2});
  scene.fluids.clear();
  scene.emitters = {{.center = {0.1, 0.1, 0.1}, .direction = {0, -1, 0}, .radius = 0.025, .speed = {{0, 1}}}};
  scene.probes = {{"f", Probe::Kind::force, {}, "tank"}};
  Simulation one = alone(scene);
  Simulation several = shared(scene);
  for (Simulation* simulation : {&one, &several}) simulation->advance(0.1);
  ASSERT_GT(one.statistics().particles, 10);
  EXPECT_EQ(several.statistics().particles, one.statistics().particles);
}

TEST_P(OnRanks, SealedBodiesAreFoundAcrossRanks) {
  Scene scene = liquid_alone({Box{{}, {0.6, 0.1, 0.1}}});
  scene.fluids.push_back({{Box{{0, 0.3, 0}, {0.6, 0.4, 0.1}}}});
  scene.solids = {tank({{}, {0.6, 0.1, 0.1}}), tank({{0, 0.3, 0}, {0.6, 0.4, 0.1}}, "upper")};
  const Simulation simulation = shared(scene);
  EXPECT_TRUE(simulation.statistics().sealed);
  const sph::Particles& particles = solver_of(simulation).particles();
  const std::vector<sph::Cell> cells = particles.read(sph::CELLS);
  const std::vector<sph::Attributes> attributes = particles.read(sph::ATTRIBUTES);
  std::array<uint, 2> numbers{};  // A bit for each that a tank's particles have.
  for (std::size_t i = 0; i < cells.size(); ++i) numbers.at(cells[i].id / 750) |= 1u << compartment_in(attributes[i]);
  launched_ranks().merge_bits(std::as_writable_bytes(std::span(numbers)));
  EXPECT_THAT(numbers, testing::UnorderedElementsAre(1u << 1, 1u << 2));
}

// Each blob has ranks of its own, and the steps of free flight would carry one right into the other.
TEST_P(OnRanks, FastLiquidSeesThatOfAnotherRankAhead) {
  for (const double speed_of_target : {0.0, 30.0}) {
    Scene scene = liquid_alone({Sphere{{}, 5 * D}});
    scene.gravity = {};
    scene.fluids.push_back({{Sphere{{60 * D, 0, 0}, 5 * D}}});
    scene.fluids[0].velocity = {speed_of_target + 10, 0, 0};
    scene.fluids[1].velocity = {speed_of_target, 0, 0};
    Simulation simulation = shared(scene);
    const double meeting = 50 * D / 10;
    double step = 0;
    while (simulation.time() < meeting) {
      const double before = simulation.time();
      take_steps(simulation, 1);
      step = simulation.time() - before;
    }
    EXPECT_LT(10 * step, D);
  }
}

}  // namespace
}  // namespace octosph
