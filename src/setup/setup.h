// From a scene to what the solver starts with.
#pragma once

#include <optional>

#include "fill/layout.h"
#include "octosph/simulation.h"
#include "sph/step/problem.h"

namespace octosph::setup {

/// What a checkpoint or a batch settles of the start of a run.
struct Start {
  fill::Rules rules = fill::Rules::current;
  std::optional<Vec3> origin{};    ///< Of the cells. Without it, it follows from where the liquid starts.
  uint worlds = 0;                 ///< Of a batch, and otherwise 0.
  Ranks* ranks = &Ranks::alone();  ///< Each gets some of the particles, and all else.
};

struct Setup {
  sph::Problem problem;
  SceneReport report;
  std::vector<uint> ready_materials;
  fill::Rules rules;
};

/// Throws InputError for a scene that is invalid, too large for `device`, or not for several ranks.
Setup set_up(const Scene& given, const DeviceInfo& device, TreeBuilder builder,
             std::span<const std::string> later_materials = {}, const Start& start = {});

/// The most that the memory and the devices' buffers hold, on all ranks together. Every rank must ask.
std::uint64_t particle_limit(const DeviceInfo& device, TreeBuilder builder, Ranks& ranks = Ranks::alone());

/// Throws InputError if there is none.
uint material_named(const Scene& scene, std::string_view name);

/// Adds warnings for nozzles and solids that the spacing, a period or the duration does not suit.
void warn_of_poor_fits(const Scene& scene, const sph::Problem& problem, SceneReport& report);

}  // namespace octosph::setup
