// Potential theory for the waves that a paddle makes in a level flume. A complex amplitude A stands for the real part
// of A exp(i omega t). The paddle's offset is that of its face at the still surface.
#pragma once

#include <cmath>
#include <complex>

#include "scene/dispersion.h"

namespace octosph::bodies {

using Complex = std::complex<double>;

/// For an offset of amplitude 1.
struct FirstOrder {
  double amplitude = 0;  ///< Of the wave that leaves.
  Complex at_gauge{};    ///< The elevation there, with the local modes.
};

/// At twice the frequency, and for an offset of amplitude 1. Both grow with the square of that.
struct SecondOrder {
  Complex offset{};    ///< That which leaves only the bound harmonic, and no free one.
  Complex at_gauge{};  ///< The elevation there, with that offset.
};

struct Wavemaker {
  scene::Dispersion water;
  double draft = 0;           ///< How far under the surface the face reaches.
  double lever = HUGE_VAL;    ///< How far under it the hinge lies. A piston's is infinitely far.
  double gauge_distance = 0;  ///< Ahead of the face, with which the gauge moves.

  /// The area that an offset of 1 sweeps.
  [[nodiscard]] double swept_depth() const { return draft * (1 - draft / (2 * lever)); }

  [[nodiscard]] FirstOrder first_order(double frequency) const;
  [[nodiscard]] SecondOrder second_order(double frequency) const;
};

}  // namespace octosph::bodies
