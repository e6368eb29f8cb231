#include "sph/step/advection.h"

#include "sph/sources/drain.h"

namespace octosph::sph {

Advection::Advection(Particles& particles, const Boundary& boundary, const Problem& problem)
    : particles_(particles), boundary_(boundary), bounds_(problem.bounds) {
  sinks_.assign(problem.sinks);
  sink_tanks_.assign(problem.sink_tanks);
}

bool Advection::advect(const Step& step, PressureSolution solution) {
  boundary_.run(Advect{.step = step,
                       .bounds = bounds_,
                       .mean_shift = solution.mean_shift,
                       .shifts = solution.shifts,
                       .predictions = solution.predictions.data()});
  if (sinks_.capacity() > 0 && step.phase == RUNNING) {
    boundary_.run(Drain{.step = step, .sinks = sinks_.data(), .tanks = sink_tanks_.data()});
  }
  return particles_.after_move(particles_.take_totals()) * step.dt < LONGEST_MOVE;
}

}  // namespace octosph::sph
