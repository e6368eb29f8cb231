#include "core/coordinates.h"

#include <algorithm>
#include <cmath>

namespace octosph {
namespace {

// Pair loops know a position only modulo two cells. A cell a little wider than the support keeps the spare entries
// of a neighbor list from folding back into reach.
constexpr double CELL_SIZE = SUPPORT * 33.0 / 32.0;
constexpr double LAST_CELL = CELL_LIMIT - 2;

}  // namespace

Coordinates::Coordinates(double spacing, const std::array<std::optional<Interval>, 3>& periodic, Vec3 origin)
    : spacing_(spacing), origin_(origin) {
  std::array<int, 3> period{};
  for (int axis = 0; axis < 3; ++axis) {
    cell_metres_[axis] = CELL_SIZE * spacing;
    if (const auto& interval = periodic[axis]) {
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

bool Coordinates::holds(Vec3 point) const {
  const auto within = [&](int axis) { return std::abs(point[axis] - origin_[axis]) < LAST_CELL * cell_metres_[axis]; };
  return within(0) && within(1) && within(2);
}

Position Coordinates::position(Vec3 point) const {
  Position position = unfolded_position(point);
  position.cell = {wrap_cell(position.cell.x, space_.period.x), wrap_cell(position.cell.y, space_.period.y),
                   wrap_cell(position.cell.z, space_.period.z)};
  return position;
}

Position Coordinates::unfolded_position(Vec3 point) const {
  Vec3 whole;
  Vec3 fraction;
  for (int axis = 0; axis < 3; ++axis) {
    const double cells = std::clamp((point[axis] - origin_[axis]) / cell_metres_[axis], -LAST_CELL, LAST_CELL);
    whole[axis] = std::floor(cells);
    fraction[axis] = cells - whole[axis];
  }
  return {{int(whole.x), int(whole.y), int(whole.z)}, {float(fraction.x), float(fraction.y), float(fraction.z)}};
}

Vec3 Coordinates::metres(const Position& position) const {
  return origin_ + Vec3{(position.cell.x + double(position.fraction.x)) * cell_metres_.x,
                        (position.cell.y + double(position.fraction.y)) * cell_metres_.y,
                        (position.cell.z + double(position.fraction.z)) * cell_metres_.z};
}

float3 Coordinates::in_spacings(Vec3 vector) const {
  return {float(vector.x / spacing_), float(vector.y / spacing_), float(vector.z / spacing_)};
}

}  // namespace octosph
