#pragma once

#include <cstddef>
#include <span>

#include "octosph/pose.h"

namespace octosph {

/// Takes a solid from where the scene has it to a pose. By default it stays.
struct Placement {
  Vec3 center{};
  Pose pose{};

  [[nodiscard]] Vec3 point(Vec3 in_scene) const { return pose.position + pose.orientation * (in_scene - center); }
};

/// A frame with no poses leaves a solid where the scene has it.
inline Placement placement_of(std::size_t solid, Vec3 center, std::span<const Pose> poses) {
  return {center, solid < poses.size() ? poses[solid] : Pose{center}};
}

}  // namespace octosph
