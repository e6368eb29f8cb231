// Wavemaker theory and the paddle's signals, against closed forms.
#include <gtest/gtest.h>

#include <random>

#include "bodies/waves/paddle.h"

namespace octosph::bodies {
namespace {

using scene::FULL_CYCLE;

constexpr scene::Dispersion FLUME{0.5, 9.81};
constexpr Wavemaker PISTON{FLUME, 0.5, HUGE_VAL, 0.03};
constexpr Wavemaker FLAP{FLUME, 0.5, 0.5, 0.03};

Wave wave_of(Wave::Kind kind, std::uint64_t seed = 0) {
  return {.kind = kind, .height = 0.08, .period = 1.4, .depth = FLUME.depth, .seed = seed};
}

TEST(Dispersion, IsSolvedFromTheShallowestWaterToTheDeepest) {
  for (int power = -40; power <= 40; ++power) {
    const double wavenumber = std::pow(1.3, power);
    EXPECT_NEAR(FLUME.wavenumber(FLUME.frequency(wavenumber)) / wavenumber, 1, 1e-12) << power;
  }
}

TEST(Wavemaker, HasTheTransferFunctionsOfBiesel) {
  for (const double kh : {0.1, 0.7, 1.5, 3.0, 8.0}) {
    const double frequency = FLUME.frequency(kh / FLUME.depth);
    const double common = 4 * std::sinh(kh) / (std::sinh(2 * kh) + 2 * kh);
    EXPECT_NEAR(PISTON.first_order(frequency).amplitude, common * std::sinh(kh), 1e-9);
    EXPECT_NEAR(FLAP.first_order(frequency).amplitude, common * (std::sinh(kh) + (1 - std::cosh(kh)) / kh), 1e-9);
  }
}

TEST(Wavemaker, NearsTheSecondOrderOfMadsenInShallowWater) {
  for (const double kh : {0.1, 0.3, 0.5}) {
    const double frequency = FLUME.frequency(kh / FLUME.depth);
    const double ratio = PISTON.first_order(frequency).amplitude;
    const double madsen =
        ratio * ratio / (8 * FLUME.depth) * (3 * std::cosh(kh) / std::pow(std::sinh(kh), 3) - 2 / ratio);
    // An offset cos(t) has the harmonic -sin(2t).
    EXPECT_LT(std::abs(PISTON.second_order(frequency).offset / Complex(0, madsen) - 1.0), 0.4 * kh * kh) << kh;
  }
}

TEST(Wavemaker, LeavesTheWaveOfStokesFarAway) {
  for (Wavemaker maker : {PISTON, FLAP}) {
    for (const double kh : {0.5, 1.0, 2.0}) {
      maker.gauge_distance = 10 * FLUME.depth;
      const double wavenumber = kh / FLUME.depth;
      const Complex first = maker.first_order(FLUME.frequency(wavenumber)).at_gauge;
      const Complex stokes =
          first * first * wavenumber / 4.0 * std::cosh(kh) * (2 + std::cosh(2 * kh)) / std::pow(std::sinh(kh), 3);
      const Complex by_moving = Complex(0, -wavenumber / 2) * first;
      EXPECT_LT(std::abs(maker.second_order(FLUME.frequency(wavenumber)).at_gauge - by_moving - stokes),
                0.03 * std::abs(stokes))
          << kh;
    }
  }
}

TEST(Paddle, StartsAtRestAndMovesAtTheRateOfItsPose) {
  std::mt19937_64 generator(1);
  for (const Wave::Kind kind : {Wave::Kind::regular, Wave::Kind::irregular, Wave::Kind::solitary}) {
    for (const Wavemaker& maker : {PISTON, FLAP}) {
      Wave wave = wave_of(kind);
      wave.start = 0.5;
      wave.end = 50;
      const Paddle paddle(wave, maker, {{0, 0, -1}, {0, 1, 0}, {}});
      EXPECT_EQ(paddle.moment_at(0.5).pose, Pose{});
      EXPECT_LT(top_speed(paddle.moment_at(0.501).twist, 1), 5e-3);
      EXPECT_LT(top_speed(paddle.moment_at(53).twist, 1), 1e-9);
      for (int trial = 0; trial < 100; ++trial) {
        const double time = double(generator() % 55'000) / 1000 + 5e-4;
        const Pose from = paddle.moment_at(time - 1e-6).pose;
        const Pose to = paddle.moment_at(time + 1e-6).pose;
        const Twist change{to.position - from.position, radians_of(to.orientation * inverse(from.orientation))};
        EXPECT_LT(top_speed(5e5 * change - paddle.moment_at(time).twist, 1), 1e-6) << time;
      }
    }
  }
}

TEST(Signal, OfASolitaryWaveSweepsItsVolume) {
  // By the series to second order in the height over the depth.
  for (const double share : {0.01, 0.05, 0.15}) {
    Wave wave = wave_of(Wave::Kind::solitary);
    wave.height = share * wave.depth;
    const double stroke = 4 * wave.depth * std::sqrt(share / 3) * (1 + 3 * share / 8);
    EXPECT_NEAR(signal_of(wave, PISTON).at(1000).offset, stroke, (1e-3 + share * share / 2) * stroke);
  }
}

TEST(Signal, OfASeaHasItsHeightInAShortRunWithAnySeed) {
  Wavemaker maker = PISTON;
  maker.gauge_distance = 10 * FLUME.depth;
  std::vector<double> offsets;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    const Signal signal = signal_of(wave_of(Wave::Kind::irregular, seed), maker);
    double squares = 0;
    double of_velocity = 0;
    double of_offset = 0;
    constexpr int SAMPLES = 800;
    for (int sample = 0; sample < SAMPLES; ++sample) {
      const Stroke stroke = signal.at(1.4 * (5 + sample / 8.0));
      squares += stroke.elevation * stroke.elevation;
      of_velocity += stroke.velocity * stroke.velocity;
      of_offset += stroke.offset * stroke.offset;
    }
    EXPECT_NEAR(4 * std::sqrt(squares / SAMPLES), 0.08, 0.05 * 0.08) << seed;
    EXPECT_NEAR(FULL_CYCLE * std::sqrt(of_offset / of_velocity), 1.3, 0.1) << seed;
    EXPECT_EQ(std::ranges::count(offsets, signal.at(10).offset), 0);
    offsets.push_back(signal.at(10).offset);
  }
}

// With the water's answer to the paddle's own movement, as linear theory has it at that frequency.
double reflection_by(const Wavemaker& maker, double design, double frequency) {
  ActiveAbsorption absorption(maker, design);
  const auto [amplitude, at_gauge] = maker.first_order(frequency);
  constexpr int STEPS = 100;
  Complex answer;  // The offset for an error of 1.
  for (int step = 1; step <= 40 * STEPS; ++step) {
    const double phase = FULL_CYCLE * step / STEPS;
    absorption.sense(phase / frequency, std::cos(phase));
    if (step > 39 * STEPS) answer += std::polar(2.0 / STEPS, -phase) * absorption.offset_at(phase / frequency);
  }
  const double standing = 2 * std::cos(FLUME.wavenumber(frequency) * maker.gauge_distance);
  return std::abs(1.0 + Complex(0, amplitude) * standing * answer / (1.0 - answer * at_gauge));
}

TEST(ActiveAbsorption, ReflectsNothingAtItsFrequencyAndAmplifiesNothing) {
  for (const Wavemaker& maker : {PISTON, FLAP}) {
    for (const double kh : {0.3, 1.0, 3.0}) {
      const double design = FLUME.frequency(kh / FLUME.depth);
      EXPECT_LT(reflection_by(maker, design, design), 0.01) << kh;
      for (const double share : {0.8, 1.25}) EXPECT_LT(reflection_by(maker, design, share * design), 0.3) << kh;
      for (const double share : {0.05, 0.3, 2.0}) EXPECT_LT(reflection_by(maker, design, share * design), 1) << kh;
    }
  }
}

TEST(ActiveAbsorption, ComesBackAfterALastingChangeOfLevel) {
  ActiveAbsorption absorption(PISTON, FULL_CYCLE);
  double farthest = 0;
  for (int step = 1; step <= 30'000; ++step) {
    absorption.sense(step / 100.0, 0.001);
    farthest = std::max(farthest, std::abs(absorption.offset_at(step / 100.0)));
  }
  EXPECT_LT(farthest, 0.005);
  EXPECT_LT(std::abs(absorption.offset_at(300)), 0.01 * farthest);
}

}  // namespace
}  // namespace octosph::bodies
