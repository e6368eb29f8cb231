// From a scene to what the solver starts with.
#pragma once

#include "octosph/simulation.h"
#include "sph/units.h"
#include "sph/solver.h"

namespace octosph {

struct Setup {
  Units units;
  Problem problem;
  SceneReport report;
};

/// Throws InputError for a scene that is invalid, or too large for `device`.
Setup set_up(const Scene& scene, const DeviceInfo& device, TreeBuilder builder);

}  // namespace octosph
