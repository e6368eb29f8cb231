// How a paddle has to move to make each kind of wave.
#pragma once

#include <functional>

#include "bodies/waves/wavemaker.h"
#include "octosph/scene.h"

namespace octosph::bodies {

struct Stroke {
  double offset = 0;
  double velocity = 0;
  double elevation = 0;  ///< What the paddle's gauge reads if no wave comes back.
  double trust = 1;      ///< How well that is known, from 0 to 1.

  /// Adds a harmonic. Both amplitudes include its phase at this time.
  void add(double frequency, Complex of_offset, Complex of_elevation) {
    offset += of_offset.real();
    velocity -= frequency * of_offset.imag();
    elevation += of_elevation.real();
  }
};

/// A weight, and its rate of change.
struct Fade {
  double weight = 1;
  double rate = 0;

  /// From 0 at the time 0 to 1 after `seconds`, with no jump of the acceleration.
  static Fade rising(double time, double seconds);

  /// The sum of a stroke and another one with this weight.
  [[nodiscard]] Stroke added(Stroke sum, const Stroke& part) const;
};

struct Signal {
  std::function<Stroke(double time)> at;
  double frequency = 0;  ///< That around which its energy lies.
  double reach = 0;      ///< The largest offset. For irregular waves it is a likely one.
};

Signal signal_of(const Wave& wave, const Wavemaker& maker);

/// Stokes's second harmonic of a regular wave over the most that leaves one crest to a period. Past 1, the theory
/// fails, and the paddle makes only that most.
double second_harmonic_excess(const Wave& wave, const scene::Dispersion& water);

}  // namespace octosph::bodies
