// The baseline for the octree's search on a GPU: a dense grid that is told the bounds and allocates every cell.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "octosph/vec3.h"

namespace octosph {

class DenseGrid {
 public:
  /// The points lie in a cube from the origin. There is one radius, or one for each; cells are sized for the largest.
  DenseGrid(std::span<const Vec3> points, std::span<const double> radii, double side);
  ~DenseGrid();

  /// Sorts the points, lists their neighbors, and waits for the card.
  void rebuild();

  /// Throws if a list was too long to store.
  [[nodiscard]] std::uint64_t pair_count() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace octosph
