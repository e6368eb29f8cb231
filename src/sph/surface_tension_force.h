// The order of the passes that find the force of surface tension. Nothing is carried from step to step.
#pragma once

#include <span>

#include "octosph/vec3.h"
#include "sph/touches.h"

namespace octosph {

/// The longest step at which the liquids' surface tension is stable.
double capillary_step(std::span<const Liquid> liquids);

class SurfaceTension {
 public:
  static constexpr std::uint64_t BYTES_PER_PARTICLE = 5 * sizeof(uint4);

  SurfaceTension(const Workspace& work, std::span<const Liquid> liquids, std::span<const uint4> solids);

  [[nodiscard]] bool acts() const { return highest_tension_ > 0; }

  /// Each particle's force, which lasts until the next call of this or `load_on`.
  const uint4* forces(bool sealed);

  /// After `forces`, gives each touch its part of them.
  void share_out(const Touches& touches, bool sealed);

  /// The force, or the torque about the solid's anchor.
  Vec3 load_on(uint solid, bool of_torque, bool sealed);

  /// The solver's pressure cannot pull, so the surface is pressed on as if by air, and a meniscus sucks by pressing
  /// less. This is the solver's pressure under a flat surface. Sealed liquid has a background pressure of its own.
  [[nodiscard]] float ambient_pressure(bool sealed) const { return highest_tension_ * ambient_share(sealed); }

 private:
  void find_surface(bool sealed);
  [[nodiscard]] float ambient_share(bool sealed) const { return sealed ? 0 : ambient_share_; }

  const Workspace& work_;
  float highest_tension_;
  float ambient_share_;
  Buffer<uint4> surfaces_{work_.device};
  Buffer<uint4> edges_{work_.device};
  Buffer<uint4> inverses_{work_.device};
  Buffer<uint4> pulls_{work_.device};
  Buffer<uint4> spare_{work_.device};
};

}  // namespace octosph
