// OCTOSPH_RANDOM_SCENES=200, or =FIRST:END, asks for other seeds than the usual few.
#include <atomic>
#include <cstdlib>
#include <thread>

#include "support/backends.h"
#include "support/in_a_folder.h"
#include "support/random_scene.h"

namespace octosph {
namespace {

ON_EVERY_BACKEND(RandomScenes);

std::pair<std::uint32_t, std::uint32_t> seeds() {
  const char* given = std::getenv("OCTOSPH_RANDOM_SCENES");
  const std::string text = given != nullptr ? given : "8";
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return {0, std::stoul(text)};
  return {std::stoul(text), std::stoul(text.substr(colon + 1))};
}

void expect_sound(const RandomScene& made, const Simulation& simulation) {
  const Frame frame = simulation.frame();
  for (std::size_t i = 0; i < frame.size(); ++i) {
    ASSERT_TRUE(std::isfinite(length(velocity_of(frame, i)) + frame.pressures[i] + frame.densities[i]));
    ASSERT_TRUE(made.holds(frame.positions[i], frame.poses[0])) << "a leak at " << frame.time << " s";
  }
  for (const double value : simulation.probe_values()) ASSERT_TRUE(std::isfinite(value));
}

void try_scene(const RandomScene& made, const BackendOptions& options) {
  const ScratchFolder scratch;
  const Scene& scene = made.scene;
  Simulation simulation(scene, options);
  const double start = made.energy_of(simulation.frame());
  double most = start;
  for (int part = 1; part <= 4; ++part) {
    simulation.advance(scene.duration / 4, [&] {
      if (made.is_passive()) most = std::max(most, made.energy_of(simulation.frame()));
    });
    ASSERT_NO_FATAL_FAILURE(expect_sound(made, simulation));
    simulation.save(scratch.folder / "state");
    Simulation loaded = Simulation::load(scratch.folder / "state", scene, options);
    for (int step = 0; step < 3; ++step) {
      simulation.step();
      loaded.step();
    }
    ASSERT_EQ(loaded.state_hash(), simulation.state_hash()) << "after a checkpoint, in part " << part;
  }
  EXPECT_LE(most / start, 1.01) << "a gain of energy";
  const Statistics statistics = simulation.statistics();
  if (scene.sinks.empty()) {
    EXPECT_EQ(statistics.particles_removed, 0u);
  }
}

TEST_P(RandomScenes, StayInTheirVesselsGainNoEnergyAndResumeExactly) {
  const std::pair range = seeds();
  std::atomic<std::uint32_t> next = range.first;
  const auto work = [&] {
    for (std::uint32_t seed = next++; seed < range.second; seed = next++) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      EXPECT_NO_THROW(try_scene(RandomScene(seed), options()));
    }
  };
  // One such scene is far too small to keep a machine busy, so a long search runs several at once.
  const std::uint32_t helpers = std::min((range.second - range.first) / 20, std::thread::hardware_concurrency() - 1);
  std::vector<std::jthread> threads(helpers);
  for (std::jthread& thread : threads) thread = std::jthread(work);
  work();
}

// A thick liquid strikes water, and spray bats small, light bodies about.
TEST_P(RandomScenes, RareOnesAreSoundToo) {
  for (const std::uint32_t seed : {784u, 895u, 902u}) try_scene(RandomScene(seed), options());
}

}  // namespace
}  // namespace octosph
