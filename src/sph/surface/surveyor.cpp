#include "sph/surface/surveyor.h"

#include <cmath>

#include "sph/surface/note_states.h"
#include "sph/surface/survey_neighbors.h"

namespace octosph::sph {
namespace {

// The share of a large error of the volume that is undone in the scene's own time, and in a step before time begins.
constexpr float RESTORED_IN_OWN_TIME = 0.6f;
constexpr float RESTORED_BY_RELAXING = 0.5f;

}  // namespace

FlowMeasures Surveyor::survey(const Step& step) { return survey_by(step, AIR_AS_USUAL); }

void Surveyor::find_air(const Step& step) {
  particles_.run(NoteStates{.forgets = 1});
  for (const uint rule : {AIR_NOWHERE, AIR_IN_ANY_ROOM, AIR_AS_USUAL}) {
    survey_by(step, rule);
    note_states();
  }
}

void Surveyor::let_air_in(const Step& step) {
  survey_by(step, AIR_IN_ANY_ROOM);
  note_states();
}

void Surveyor::note_states() { particles_.run(NoteStates{.forgets = 0}); }

FlowMeasures Surveyor::survey_by(const Step& step, uint air_rule) {
  boundary_.find(step);
  const float rate =
      step.phase == RELAXING ? RESTORED_BY_RELAXING / step.dt : RESTORED_IN_OWN_TIME * std::sqrt(acceleration_);
  // A buffer that a pass may write has to exist.
  particles_.viscosity_scales.reserve(boundary_.is_viscosity_implicit ? particles_.capacity() : 1);
  particles_.run(SurveyNeighbors{.step = step,
                                 .restoring_rate = rate,
                                 .own_acceleration = acceleration_,
                                 .air_rule = air_rule,
                                 .solids_move = uint(boundary_.solids.any_moves()),
                                 .scales_viscosity = uint(boundary_.is_viscosity_implicit)});
  particles_.look_ahead(step.dt);
  const Totals totals = particles_.take_totals();
  boundary_.note_maxima(totals);
  return {.closing_speed = boundary_.closing_speed(),
          .highest_density = totals.float_maximum(DENSITY_MAXIMUM),
          .fill_error = totals.sum[FILL_ERROR_SUM] / std::max(double(particles_.total()), 1.0),
          .exposed = std::uint64_t(std::llround(totals.sum[EXPOSED_SUM])),
          .sealed = std::uint64_t(std::llround(totals.sum[SEALED_SUM])),
          .has_broken_seal = totals.maximum[BROKEN_SEAL_MAXIMUM] > 0};
}

}  // namespace octosph::sph
