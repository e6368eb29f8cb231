#pragma once

#include <algorithm>
#include <variant>

#include "octosph/scene.h"

namespace octosph::scene {

inline bool is_terrain(const Shape& shape) {
  const auto* mesh = std::get_if<Mesh>(&shape.geometry);
  return mesh != nullptr && mesh->is_terrain;
}

inline bool has_terrain(const Scene& scene) { return std::ranges::any_of(scene.solids, is_terrain, &Solid::shape); }

}  // namespace octosph::scene
