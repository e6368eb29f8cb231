// VTK's XML images.
#pragma once

#include <array>
#include <ostream>
#include <span>

#include "formats/vtu.h"

namespace octosph::formats {

/// Cubic cells from a corner. Along an axis with no cells the image is flat, and has one layer of points.
struct ImageLayout {
  Vec3 corner;
  double cell = 0;
  std::array<std::size_t, 3> cells{};
  bool has_values_in_cells = false;  ///< If not, they are at the points.
};

/// Values count along x first, and along z last.
void write_vti(std::ostream& stream, const ImageLayout& layout, std::span<const FloatArray> fields);

}  // namespace octosph::formats
