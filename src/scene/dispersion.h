// Linear theory's relation between the frequency and the length of a water wave.
#pragma once

#include <cmath>
#include <numbers>

namespace octosph::scene {

constexpr double FULL_CYCLE = 2 * std::numbers::pi;

/// Frequencies and wavenumbers are in radians.
struct Dispersion {
  double depth = 0;
  double gravity = 0;

  [[nodiscard]] double frequency(double wavenumber) const {
    return std::sqrt(gravity * wavenumber * std::tanh(wavenumber * depth));
  }

  /// By Newton's method, from Eckart's approximation.
  [[nodiscard]] double wavenumber(double frequency) const {
    const double deep = frequency * frequency * depth / gravity;
    double root = deep / std::sqrt(std::tanh(deep));
    for (int iteration = 0; iteration < 5; ++iteration) {
      const double tangent = std::tanh(root);
      root -= (root * tangent - deep) / (tangent + root * (1 - tangent * tangent));
    }
    return root / depth;
  }

  [[nodiscard]] double wavelength(double period) const { return FULL_CYCLE / wavenumber(FULL_CYCLE / period); }

  /// The rate at which a local mode dies away with the distance from a paddle. The first is number 1.
  [[nodiscard]] double evanescent_rate(double frequency, int mode) const {
    const double deep = frequency * frequency * depth / gravity;
    double root = mode * std::numbers::pi;
    for (int iteration = 0; iteration < 20; ++iteration) root = mode * std::numbers::pi - std::atan(deep / root);
    return root / depth;
  }
};

}  // namespace octosph::scene
