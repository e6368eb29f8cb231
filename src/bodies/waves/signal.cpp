#include "bodies/waves/signal.h"

#include <algorithm>

#include "bodies/waves/sea.h"

namespace octosph::bodies {
namespace {

using scene::FULL_CYCLE;

constexpr double RAMP_PERIODS = 2;

// The paddle starts at this phase before a solitary wave's crest, with a five-hundredth of its top speed.
constexpr double SOLITARY_LEAD = 3.8;

Fade product_of(Fade a, Fade b) { return {a.weight * b.weight, a.rate * b.weight + a.weight * b.rate}; }

Fade ramp_of(const Wave& wave, double period, double time) {
  const double seconds = wave.ramp.value_or(RAMP_PERIODS * period);
  const Fade ending = Fade::rising(time - wave.end.value_or(HUGE_VAL), seconds);
  return product_of(Fade::rising(time - wave.start, seconds), {1 - ending.weight, -ending.rate});
}

Signal regular_signal(const Wave& wave, double period, const Wavemaker& maker) {
  const double frequency = FULL_CYCLE / period;
  const FirstOrder first = maker.first_order(frequency);
  const SecondOrder second = wave.order == 2 ? maker.second_order(frequency) : SecondOrder{};
  const double amplitude = wave.height / 2 / first.amplitude;
  const double share = 1 / std::max(second_harmonic_excess(wave, maker.water), 1.0);
  const auto at = [=](double time) {
    const Complex offset = std::polar(amplitude, frequency * (time - wave.start) - FULL_CYCLE / 4);
    const Complex squared = share * offset * offset;
    Stroke fundamental;
    Stroke harmonic;
    fundamental.add(frequency, offset, offset * first.at_gauge);
    harmonic.add(2 * frequency, squared * second.offset, squared * second.at_gauge);
    const Fade ramp = ramp_of(wave, period, time);
    return product_of(ramp, ramp).added(ramp.added({}, fundamental), harmonic);
  };
  return {at, frequency, amplitude * (1 + share * amplitude * std::abs(second.offset))};
}

Signal irregular_signal(const Wave& wave, double period, const Wavemaker& maker) {
  const Sea sea(wave, period, maker);
  const auto at = [=](double time) {
    const Fade ramp = ramp_of(wave, period, time);
    return ramp.weight > 0 ? ramp.added({}, sea.at(time - wave.start)) : Stroke{};
  };
  return {at, FULL_CYCLE / period, sea.reach()};
}

/// Grimshaw's third-order solitary wave, in units of the depth and of gravity. Its phase is wavenumber (speed t - x).
struct SolitaryWave {
  double height = 0;
  double wavenumber = std::sqrt(0.75 * height) * (1 - 5.0 / 8 * height + 71.0 / 128 * height * height);
  double speed = std::sqrt(1 + height - height * height / 20 - 3.0 / 70 * std::pow(height, 3));
  // Of the powers of tanh(phase) in the elevation.
  double second = -0.75 * height - 51.0 / 80 * height * height;
  double fourth = 101.0 / 80 * height * height;

  [[nodiscard]] double elevation(double phase) const {
    const double square = std::pow(std::tanh(phase), 2);
    return height * (1 - square) * (1 + square * (second + square * fourth));
  }

  /// The integral of the elevation from the crest to this phase.
  [[nodiscard]] double area(double phase) const {
    const double square = std::pow(std::tanh(phase), 2);
    return height * std::tanh(phase) * (1 + square * (second / 3 + square * fourth / 5));
  }
};

// Goring's method: the paddle has swept the volume of the part of the wave that is ahead of it.
Signal solitary_signal(const Wave& wave, const Wavemaker& maker) {
  const SolitaryWave shape{wave.height / wave.depth};
  const double wavenumber = shape.wavenumber / wave.depth;
  const double frequency = wavenumber * shape.speed * std::sqrt(maker.water.gravity * wave.depth);
  const double ratio = wave.depth / maker.swept_depth();
  const double half_area = shape.area(SOLITARY_LEAD);
  const auto at = [=](double time) {
    if (time <= wave.start) return Stroke{};
    const double goal = frequency * (time - wave.start) - SOLITARY_LEAD - ratio * half_area;
    // From 0, Newton's method nears the root from one side.
    double phase = 0;
    for (int iteration = 0; iteration < 12; ++iteration)
      phase -= (phase + ratio * shape.area(phase) - goal) / (1 + ratio * shape.elevation(phase));
    const double rise = ratio * shape.elevation(phase);
    // The surface at the paddle is not known well enough to absorb anything until the wave has left.
    return Stroke{.offset = ratio / wavenumber * (shape.area(phase) + half_area),
                  .velocity = frequency / wavenumber * rise / (1 + rise),
                  .trust = Fade::rising(phase - SOLITARY_LEAD, 1).weight};
  };
  return {at, frequency, 2 * ratio * half_area / wavenumber};
}

}  // namespace

Fade Fade::rising(double time, double seconds) {
  const double share = std::clamp(time / seconds, 0.0, 1.0);
  return {share * share * share * (10 - 15 * share + 6 * share * share),
          30 * std::pow(share * (1 - share), 2) / seconds};
}

Stroke Fade::added(Stroke sum, const Stroke& part) const {
  sum.offset += weight * part.offset;
  sum.velocity += weight * part.velocity + rate * part.offset;
  sum.elevation += weight * part.elevation;
  return sum;
}

Signal signal_of(const Wave& wave, const Wavemaker& maker) {
  if (wave.kind == Wave::Kind::solitary || !wave.period) return solitary_signal(wave, maker);
  return (wave.kind == Wave::Kind::regular ? regular_signal : irregular_signal)(wave, *wave.period, maker);
}

double second_harmonic_excess(const Wave& wave, const scene::Dispersion& water) {
  if (wave.kind != Wave::Kind::regular || !wave.period) return 0;
  const double wavenumber = water.wavenumber(FULL_CYCLE / *wave.period);
  const double tangent = std::tanh(wavenumber * water.depth);
  return wavenumber * wave.height / 2 * (3 - tangent * tangent) / std::pow(tangent, 3);
}

}  // namespace octosph::bodies
