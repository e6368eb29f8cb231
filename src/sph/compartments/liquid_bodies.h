// Finds the bodies of liquid that have no free surface, on the host. One may reach across any number of ranks.
#pragma once

#include "sph/boundary/boundary.h"

namespace octosph::sph {

/// Fewer particles than this are a speck in a crack, whose rows leak anyway.
constexpr uint LEAST_SEALED_PARTICLES = 8;

struct LiquidBody {
  std::uint64_t size = 0;
  double densities = 0;        ///< Their sum.
  std::uint64_t openings = 0;  ///< The particles that touch air, or a given pressure.

  [[nodiscard]] bool is_sealed() const { return size >= LEAST_SEALED_PARTICLES && openings == 0; }

  void add(const LiquidBody& more) {
    size += more.size;
    densities += more.densities;
    openings += more.openings;
  }
};

struct SealedBodies {
  std::vector<LiquidBody> bodies;  ///< Those of all ranks.
  std::vector<uint> numbers;       ///< For each of this rank's particles, that of its body from 1 on, or 0.
};

/// It needs a survey.
SealedBodies find_sealed_bodies(Particles& particles, const Boundary& boundary);

}  // namespace octosph::sph
