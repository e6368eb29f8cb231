// Starts a simulation, with the choices that the public constructors do not offer.
#pragma once

#include "checkpoint/checkpoint.h"
#include "core/ranks.h"
#include "octosph/simulation.h"

namespace octosph::simulation {

struct Choices {
  std::span<const std::string> later_materials{};
  /// A caller of `force_on` may ask for any solid with a name. Measuring only the loads that probes watch is quicker.
  bool measures_all_named = false;
  /// If given, the simulation is set up as this checkpoint's own run was, for `serialize` to restore into.
  const checkpoint::Checkpoint* checkpoint = nullptr;
  std::uint32_t worlds = 0;        ///< Of a batch, and otherwise 0.
  Ranks* ranks = &Ranks::alone();  ///< That share the particles. All of them then make the same calls.
};

/// As `octosph::check`.
SceneReport check_on(Ranks& ranks, const Scene& scene, const BackendOptions& options);

}  // namespace octosph::simulation

namespace octosph {

Simulation start_simulation(const Scene& scene, const BackendOptions& options, const simulation::Choices& choices);

}  // namespace octosph
