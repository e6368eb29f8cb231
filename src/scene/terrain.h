#pragma once

#include <variant>

#include "octosph/scene.h"

namespace octosph::scene {

inline bool is_terrain(const Shape& shape) {
  const auto* mesh = std::get_if<Mesh>(&shape.geometry);
  return mesh != nullptr && mesh->is_terrain;
}

}  // namespace octosph::scene
