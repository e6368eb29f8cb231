// ESRI's ASCII grids, for a GIS.
#pragma once

#include <cstddef>
#include <functional>
#include <ostream>

namespace octosph::formats {

struct RasterLayout {
  std::size_t columns = 0;
  std::size_t rows = 0;
  double west = 0;  ///< These two are outer edges.
  double south = 0;
  double cell = 0;
};

/// Columns count from the west, and rows from the north.
void write_esri_grid(std::ostream& stream, const RasterLayout& layout,
                     const std::function<float(std::size_t column, std::size_t row)>& value_at);

}  // namespace octosph::formats
