#pragma once

#include <vector>

#include "bodies/bodies.h"
#include "sph/drift.h"
#include "sph/emitters.h"
#include "sph/units.h"
#include "sph/workspace.h"

namespace octosph {

/// A scene as the solver takes it. All is in the solver's units, but for the bodies and the nozzles.
struct Problem {
  Units units;
  Bodies bodies;
  float3 gravity{};
  double usual_gravity = 0;  ///< Sets the longest step where there is no gravity.
  double surface_speed = 0;  ///< The fastest belt's.
  Bounds bounds{};
  SolverSettings settings{};
  std::vector<Liquid> liquids{};
  /// The scene's solids, then each nozzle's housing, then each one's piston.
  std::vector<uint4> solids{};
  std::vector<uint4> sinks{};  ///< Laid out like solids, or empty.
  std::vector<Nozzle> nozzles{};
  Particles particles{};
  bool settle = false;  ///< Whether to nudge particles that start too close before time begins.
};

}  // namespace octosph
