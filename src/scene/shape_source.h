// Where a shape's geometry comes from.
#pragma once

#include <filesystem>
#include <variant>

#include "octosph/scene.h"

namespace octosph {

/// Whether its particles are given one by one, and so must start just where they are.
inline bool has_points(const Fluid& fluid) { return std::holds_alternative<Points>(fluid.shape.geometry); }

/// The file that the shape is read from, or null.
template <class ShapeOrConst>
auto file_of(ShapeOrConst& shape) -> decltype(&std::get<Mesh>(shape.geometry).file) {
  if (auto* mesh = std::get_if<Mesh>(&shape.geometry)) return &mesh->file;
  auto* points = std::get_if<Points>(&shape.geometry);
  return points != nullptr && !points->file.empty() ? &points->file : nullptr;
}

}  // namespace octosph
