// The order of the passes that find the force of surface tension. Nothing is carried from step to step.
#pragma once

#include <span>

#include "core/device.h"
#include "octosph/vec3.h"
#include "sph/state.h"

namespace octosph {

/// The longest step at which the liquids' surface tension is stable.
double capillary_step(std::span<const Liquid> liquids);

class SurfaceTension {
 public:
  /// The solver's state, once neighbors and walls have been found.
  struct Input {
    uint count;
    bool sealed;
    Lists lists;
    const Liquid* liquids;
    const uint4* solids;
    const uint4* cells;
    const uint4* places;
    const uint4* velocities;
    const uint4* details;
    const uint4* walls;
  };

  SurfaceTension(Device& device, const Space& space, std::span<const Liquid> liquids, std::span<const uint4> solids);

  /// Each particle's force, which lasts until the next call of either method. Null if no liquid has surface tension.
  const uint4* forces(const Input& input);

  Vec3 force_on(uint solid, const Input& input);

  /// The solver's pressure cannot pull, so the surface is pressed on as if by air, and a meniscus sucks by pressing
  /// less. This is the solver's pressure under a flat surface. Sealed liquid has a background pressure of its own.
  [[nodiscard]] float ambient_pressure(bool sealed) const { return highest_tension_ * ambient_share(sealed); }

 private:
  void find_surface(const Input& input);
  [[nodiscard]] float ambient_share(bool sealed) const { return sealed ? 0 : ambient_share_; }

  Device& device_;
  Space space_;
  float highest_tension_;
  float ambient_share_;
  Buffer<uint4> surfaces_{device_};
  Buffer<uint4> edges_{device_};
  Buffer<uint4> inverses_{device_};
  Buffer<uint4> pulls_{device_};
  Buffer<uint4> spare_{device_};
};

}  // namespace octosph
