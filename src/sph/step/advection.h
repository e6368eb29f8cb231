// Moves the particles, and removes those that leave the bounds or enter a sink.
#pragma once

#include "sph/boundary/boundary.h"
#include "sph/pressure/pressure_solution.h"
#include "sph/step/problem.h"

namespace octosph::sph {

class Advection {
 public:
  Advection(Particles& particles, const Boundary& boundary, const Problem& problem);

  /// Returns false if the run has blown up. The particles then need a `sort`, either way.
  bool advect(const Step& step, PressureSolution solution);

 private:
  Particles& particles_;
  const Boundary& boundary_;
  Bounds bounds_;
  Buffer<uint4> sinks_{particles_.device};
  Buffer<uint> sink_tanks_{particles_.device};
};

}  // namespace octosph::sph
