#pragma once

#include "octosph/scene.h"
#include "scene/up.h"

namespace octosph::scene {

/// The part of a wave's direction that is level, and lies in the scene's dimensions.
inline Vec3 level_direction(const Scene& scene, const Wave& wave) {
  Vec3 direction = wave.direction;
  direction[up_of(scene.gravity).axis] = 0;
  if (scene.dimensions == 2) direction.z = 0;
  return direction;
}

}  // namespace octosph::scene
