// Looks over the liquid after it has moved.
#pragma once

#include "sph/boundary/boundary.h"

namespace octosph::sph {

/// What the liquid is like at its new positions.
struct FlowMeasures {
  double closing_speed = 0;  ///< Relative to other liquid and to solids within reach.
  double highest_density = 0;
  double fill_error = 0;  ///< Its mean size.
  std::uint64_t exposed = 0;
  std::uint64_t sealed = 0;  ///< The particles in compartments.
  bool has_broken_seal = false;
};

class Surveyor {
 public:
  /// `acceleration` is that which sets the scene's own time scale, by gravity or by surface tension.
  Surveyor(Particles& particles, Boundary& boundary, double acceleration)
      : particles_(particles), boundary_(boundary), acceleration_(float(acceleration)) {}

  void set_acceleration(double acceleration) { acceleration_ = float(acceleration); }

  /// Finds the walls and the surroundings, after a sort. It changes nothing that decides the next survey.
  FlowMeasures survey(const Step& step);

  /// Finds where the air is, for particles whose states say nothing. A survey has to follow.
  void find_air(const Step& step);

  /// Takes any room for air, after a program has added, moved or removed liquid. A survey has to follow.
  void let_air_in(const Step& step);

  /// Takes the states of the last survey into the particles.
  void note_states();

 private:
  FlowMeasures survey_by(const Step& step, uint air_rule);

  Particles& particles_;
  Boundary& boundary_;
  float acceleration_;
};

}  // namespace octosph::sph
