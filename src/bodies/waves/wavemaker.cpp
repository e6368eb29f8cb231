// The potential is a sum of modes Z(z) exp(-i k x), with Z = cosh k(z + h) / cosh kh and z = 0 at the still surface.
// The first k is real, and the others are imaginary. The face stands at x = X (1 + z / lever), for the offset X.
#include "bodies/waves/wavemaker.h"

#include <vector>

namespace octosph::bodies {
namespace {

constexpr int MODE_COUNT = 48;
constexpr int POINTS_ON_FACE = 512;
constexpr Complex IMAGINARY{0, 1};

struct Mode {
  Complex k;
  double depth = 0;

  // In exponentials that cannot overflow.
  [[nodiscard]] Complex blend(double z, double sign) const {
    return (std::exp(k * z) + sign * std::exp(-k * (z + 2 * depth))) / (1.0 + std::exp(-2 * depth * k));
  }
  [[nodiscard]] double shape(double z) const { return blend(z, 1).real(); }
  [[nodiscard]] double slope(double z) const { return (k * blend(z, -1)).real(); }
  [[nodiscard]] double squared_k() const { return (k * k).real(); }
  [[nodiscard]] Complex phase_at(double x) const { return std::exp(-IMAGINARY * k * x); }

  /// The integral of the squared shape over the depth.
  [[nodiscard]] double norm() const { return (depth + slope(0) * (1 - depth * slope(0)) / squared_k()) / 2; }

  /// The integral of the shape times the face's share of the offset.
  [[nodiscard]] double overlap(const Wavemaker& maker) const {
    const auto primitive = [&](double z) { return (1 + z / maker.lever) * slope(z) - shape(z) / maker.lever; };
    return (primitive(0) - primitive(-maker.draft)) / squared_k();
  }

  /// The potential at the surface, where the face's velocity times the shape has this integral.
  [[nodiscard]] Complex potential_for(Complex flux) const { return IMAGINARY * flux / (k * norm()); }
};

std::vector<Mode> modes_of(const scene::Dispersion& water, double frequency) {
  std::vector<Mode> modes{{water.wavenumber(frequency), water.depth}};
  for (int mode = 1; mode < MODE_COUNT; ++mode)
    modes.push_back({-IMAGINARY * water.evanescent_rate(frequency, mode), water.depth});
  return modes;
}

/// A term of the potential at the surface, or of the forcing of the surface.
struct Term {
  Mode mode;
  Complex amplitude;
};

std::vector<Term> first_potential(const Wavemaker& maker, double frequency) {
  std::vector<Term> terms;
  for (const Mode& mode : modes_of(maker.water, frequency))
    terms.push_back({mode, mode.potential_for(IMAGINARY * frequency * mode.overlap(maker))});
  return terms;
}

/// The right side of phi_tt + g phi_z = -d/dt |grad phi|^2 - eta d/dz (phi_tt + g phi_z), at the second order.
std::vector<Term> surface_forcing(const std::vector<Term>& first, double frequency) {
  const double deep_k = first[0].mode.slope(0);
  std::vector<Term> forcing;
  for (const auto& [a, of_a] : first) {
    for (const auto& [b, of_b] : first) {
      const Complex factor = a.k * b.k + b.squared_k() / 2 - 1.5 * deep_k * deep_k;
      forcing.push_back({{a.k + b.k, a.depth}, IMAGINARY * frequency * factor * of_a * of_b});
    }
  }
  return forcing;
}

/// The face is not at x = 0, and a flap leans. For each free mode, this is the flux that makes up for both.
std::vector<Complex> fluxes_by_offset(const Wavemaker& maker, const std::vector<Term>& first,
                                      const std::vector<Mode>& free) {
  const auto rising_at = [&](double z) {
    Complex speed;
    for (const auto& [mode, amplitude] : first) speed += amplitude * mode.slope(z);
    return speed;
  };
  std::vector<Complex> fluxes(free.size(), rising_at(0) / 2.0);
  const double pitch = maker.draft / POINTS_ON_FACE;
  for (int point = 0; point < POINTS_ON_FACE; ++point) {
    const double z = -(point + 0.5) * pitch;
    const Complex weight = pitch / 2 * (1 + z / maker.lever) * rising_at(z);
    for (std::size_t index = 0; index < free.size(); ++index) fluxes[index] -= weight * free[index].slope(z);
  }
  return fluxes;
}

}  // namespace

FirstOrder Wavemaker::first_order(double frequency) const {
  const Complex to_elevation = -IMAGINARY * frequency / water.gravity;
  const std::vector<Term> terms = first_potential(*this, frequency);
  FirstOrder response{.amplitude = std::abs(to_elevation * terms[0].amplitude)};
  for (const auto& [mode, amplitude] : terms)
    response.at_gauge += to_elevation * amplitude * mode.phase_at(gauge_distance);
  return response;
}

SecondOrder Wavemaker::second_order(double frequency) const {
  const double gravity = water.gravity;
  const std::vector<Term> first = first_potential(*this, frequency);
  const std::vector<Term> forcing = surface_forcing(first, frequency);
  const std::vector<Mode> free = modes_of(water, 2 * frequency);
  const std::vector<Complex> fluxes = fluxes_by_offset(*this, first, free);

  // Each free mode's share of the potential has a bound part, and a free part that meets the condition on the face.
  SecondOrder result;
  Complex second;
  for (std::size_t index = 0; index < free.size(); ++index) {
    const Mode& mode = free[index];
    const double inertia = gravity * mode.norm();
    Complex leaving = mode.potential_for(fluxes[index]);
    for (const auto& [pair, amplitude] : forcing) {
      const Complex bound = amplitude / (inertia * (pair.k * pair.k - mode.k * mode.k));
      second += bound * pair.phase_at(gauge_distance);
      leaving -= bound * pair.k / mode.k;
    }
    const Complex by_offset = mode.potential_for(2.0 * IMAGINARY * frequency * mode.overlap(*this));
    if (index == 0) result.offset = -leaving / by_offset;
    second += (leaving + result.offset * by_offset) * mode.phase_at(gauge_distance);
  }

  Complex potential;
  Complex speed;
  for (const auto& [mode, amplitude] : first) {
    potential += amplitude * mode.phase_at(gauge_distance);
    speed -= IMAGINARY * mode.k * amplitude * mode.phase_at(gauge_distance);
  }
  // Bernoulli's equation at the raised surface, and the slope along which the gauge moves.
  const Complex rising = first[0].mode.slope(0) * potential;
  result.at_gauge =
      -(IMAGINARY * frequency * (2.0 * second + speed / 2.0) + (speed * speed + 3.0 * rising * rising) / 4.0) / gravity;
  return result;
}

}  // namespace octosph::bodies
