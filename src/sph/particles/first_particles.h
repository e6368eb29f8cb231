// This rank's share of the liquid at time 0, as the scene lays it out.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "core/coordinates.h"
#include "sph/particles/carried_fields.h"

namespace octosph::sph {

/// In SI units.
struct FirstFluid {
  ParticleKind kind;
  std::vector<Vec3> points;
  Vec3 velocity;
  std::vector<Vec3> added_velocities;  ///< One for each point, or none.
  std::uint64_t first_id = 0;          ///< Of the first of these points. The others follow it.

  [[nodiscard]] Vec3 velocity_of(std::size_t point) const {
    return added_velocities.empty() ? velocity : velocity + added_velocities[point];
  }
};

struct FirstParticles {
  std::size_t columns = 0;
  std::vector<FirstFluid> fluids{};
  int threads = 1;  ///< That may make the records.

  [[nodiscard]] uint count() const;
  [[nodiscard]] float top_speed(const Coordinates& coordinates) const;

  /// Hands over the records a part at a time, with the first one's id. Fresh memory for them all would take longer to
  /// get than to fill.
  void for_each_part(const Coordinates& coordinates,
                     const std::function<void(const HostColumns&, std::uint64_t)>& take) const;
};

}  // namespace octosph::sph
