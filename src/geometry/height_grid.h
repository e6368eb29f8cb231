// Terrain, as heights on a regular grid.
#pragma once

#include <cmath>
#include <cstddef>
#include <vector>

#include "geometry/triangle_mesh.h"

namespace octosph::geometry {

/// Its x is east, its y north and its z up.
struct HeightGrid {
  std::size_t columns = 0;
  std::size_t rows = 0;
  Vec3 first{};  ///< The center of the first cell.
  Vec3 column_step{};
  Vec3 row_step{};
  std::vector<double> heights{};  ///< At the cells' centers, row by row. NaN where there is no data.
};

/// Interpolates the cells with no data that cells with data surround, and returns how many those are.
std::size_t fill_voids(HeightGrid& grid);

/// Passes through the center of each cell that has data, and covers those cells to their edges.
TriangleMesh surface_of(const HeightGrid& grid);

}  // namespace octosph::geometry
