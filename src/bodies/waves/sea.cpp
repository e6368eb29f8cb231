#include "bodies/waves/sea.h"

#include <algorithm>

namespace octosph::bodies {
namespace {

// In periods of the peak. A block is about a quarter as long as the time before it.
constexpr double SHORTEST_BLOCK = 16;
constexpr std::size_t LONGEST_BLOCK = 256;
constexpr double BLOCK_OVERLAP = 3;

// The harmonics of the longest block, from half the peak's frequency to 2.5 times it.
constexpr std::size_t FIRST_HARMONIC = LONGEST_BLOCK / 2;
constexpr std::size_t LAST_HARMONIC = 5 * LONGEST_BLOCK / 2;

constexpr double REACH_IN_DEVIATIONS = 3;

/// At a frequency relative to the peak's.
double jonswap_density(double frequency, double gamma) {
  const double width = frequency < 1 ? 0.07 : 0.09;
  const double nearness = std::exp(-std::pow((frequency - 1) / width, 2) / 2);
  return std::pow(frequency, -5) * std::exp(-1.25 * std::pow(frequency, -4)) * std::pow(gamma, nearness);
}

double block_length(double periods) {
  return std::clamp(std::exp2(std::logb(periods) - 2), SHORTEST_BLOCK, double(LONGEST_BLOCK));
}

double block_start(double periods) { return periods - std::fmod(periods, block_length(periods)); }

// SplitMix64. It needs no state, and is the same on every platform, as the standard's distributions are not.
std::uint64_t scrambled(std::uint64_t seed, std::uint64_t index) {
  std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15U;
  bits = (bits ^ bits >> 30U) * 0xbf58476d1ce4e5b9U;
  bits = (bits ^ bits >> 27U) * 0x94d049bb133111ebU;
  return bits ^ bits >> 31U;
}

}  // namespace

Sea::Sea(const Wave& wave, double period, const Wavemaker& maker)
    : height_(wave.height), period_(period), seed_(wave.seed) {
  double of_elevation = 0;
  double of_offset = 0;
  for (std::size_t number = FIRST_HARMONIC; number <= LAST_HARMONIC; ++number) {
    const double frequency = double(number) / LONGEST_BLOCK;
    harmonics_.push_back(
        {jonswap_density(frequency, wave.gamma), maker.first_order(scene::FULL_CYCLE * frequency / period)});
    of_elevation += harmonics_.back().density;
    of_offset += harmonics_.back().density / std::pow(harmonics_.back().response.amplitude, 2);
  }
  reach_ = REACH_IN_DEVIATIONS * height_ / 4 * std::sqrt(of_offset / of_elevation);
}

Stroke Sea::block_at(double within, double periods) const {
  const double start = block_start(within);
  const std::uint64_t block_seed = scrambled(seed_, std::uint64_t(start));
  const std::size_t stride = LONGEST_BLOCK / std::size_t(block_length(within));
  Stroke sum;
  double variance = 0;
  for (std::size_t index = 0; index < harmonics_.size(); index += stride) {
    const auto& [density, response] = harmonics_[index];
    const double frequency = double(FIRST_HARMONIC + index) / LONGEST_BLOCK;
    const double cycles = frequency * (periods - start) + double(scrambled(block_seed, index) >> 11U) * 0x1p-53;
    const Complex offset = std::polar(std::sqrt(density) / response.amplitude, scene::FULL_CYCLE * cycles);
    sum.add(scene::FULL_CYCLE * frequency / period_, offset, offset * response.at_gauge);
    variance += density / 2;
  }
  return Fade{height_ / (4 * std::sqrt(variance))}.added({}, sum);
}

Stroke Sea::at(double time) const {
  const double periods = std::min(time / period_, 0x1p52);
  const double start = block_start(periods);
  const Stroke own = block_at(periods, periods);
  if (start == 0 || periods - start >= BLOCK_OVERLAP) return own;

  // The two blocks are independent, so the squares of their weights sum to 1.
  constexpr double QUARTER = scene::FULL_CYCLE / 4;
  const Fade turn = Fade::rising((periods - start) * period_, BLOCK_OVERLAP * period_);
  const double sine = std::sin(QUARTER * turn.weight);
  const double cosine = std::cos(QUARTER * turn.weight);
  const Stroke last = Fade{cosine, -QUARTER * turn.rate * sine}.added({}, block_at(start - 1, periods));
  return Fade{sine, QUARTER * turn.rate * cosine}.added(last, own);
}

}  // namespace octosph::bodies
