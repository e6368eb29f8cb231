#include "core/coordinates.h"

#include <algorithm>

namespace octosph {
namespace {

// Pair loops know a position only modulo two cells. A cell a little wider than the support keeps the spare entries
// of a neighbor list from folding back into reach.
constexpr double CELL_SIZE = SUPPORT * 33.0 / 32.0;

}  // namespace

Coordinates::Coordinates(double spacing, const std::array<std::optional<Interval>, 3>& periodic, Vec3 origin,
                         int dimensions)
    : spacing_(spacing), origin_(origin) {
  std::array<int, 3> period{};
  if (dimensions == 2) {
    space_.planar = 1;
    origin_.z = 0;
  }
  for (int axis = 0; axis < 3; ++axis) {
    cell_metres_[axis] = CELL_SIZE * spacing;
    if (const auto& interval = periodic[axis]; interval && axis < dimensions) {
      const double extent = interval->max - interval->min;
      period[axis] = 2 * int(std::clamp(extent / (2 * cell_metres_[axis]), 1.0, LAST_CELL / 4));
      cell_metres_[axis] = extent / period[axis];
      origin_[axis] = interval->min;
      space_.periodic = 1;
    }
  }
  space_.cell_size = in_spacings(cell_metres_);
  space_.period = {period[0], period[1], period[2]};
}

}  // namespace octosph
