#pragma once

#include <optional>
#include <vector>

#include "bodies/bodies.h"
#include "bodies/gravity_record.h"
#include "core/ranks.h"
#include "sph/boundary/surface_loads.h"
#include "sph/openings/section.h"
#include "sph/particles/particles.h"
#include "sph/particles/units.h"
#include "sph/probes/measures.h"
#include "sph/sources/emitters.h"
#include "sph/step/advect.h"
#include "sph/step/conditions.h"
#include "sph/waves/wave_parts.h"
#include "sph/worlds/worlds.h"

namespace octosph::sph {

/// A scene as the solver takes it. All is in the solver's units, but for the bodies and the nozzles.
struct Problem : Conditions {
  Units units;
  bodies::Bodies bodies;
  float3 gravity{};
  std::optional<bodies::GravityRecord> gravity_record{};  ///< In SI units.
  double surface_speed = 0;                               ///< The fastest belt's.
  Bounds bounds{};
  SolverSettings settings{};
  std::vector<float> diffusivities{};  ///< One for each scalar.
  /// The scene's solids, then each nozzle's housing, then each one's piston.
  std::vector<uint4> solids{};
  std::vector<uint4> sinks{};           ///< Laid out like solids, or empty.
  std::vector<uint> sink_tanks{};       ///< See Drain.
  std::vector<uint> measured_solids{};  ///< Those whose loads are wanted.
  Measures measures{};
  std::vector<Nozzle> nozzles{};
  std::vector<Section> sections{};
  FirstParticles particles{};
  SurfacePoints surface_points{};
  std::vector<uint> containers{};
  std::vector<PaddleGauge> paddle_gauges{};
  std::vector<DampedZone> absorbers{};
  Worlds worlds{};
  Ranks* ranks = &Ranks::alone();
  float cavitation_pressure = 0;
  bool has_thin_mesh = false;
  bool is_turbulent = false;  ///< If so, there is an eddy viscosity, and walls drag by the logarithmic law.
  bool is_lattice = false;    ///< If so, it is relaxed before time begins.
};

inline WallLaws wall_laws_of(const Problem& problem) {
  return {.gravity = problem.gravity,
          .damping = damping_of(problem),
          .adhesion = adhesion_of(problem),
          .has_thin_mesh = problem.has_thin_mesh,
          .is_turbulent = problem.is_turbulent};
}

}  // namespace octosph::sph
