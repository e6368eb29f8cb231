#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "core/position.h"
#include "octosph/scene.h"

namespace octosph {

/// The shortest periodic axis, in spacings: a particle must not reach two images of another.
constexpr double MIN_PERIOD = 2 * SUPPORT;

FUNCTION float3 float3_of(Vec3 v) { return {float(v.x), float(v.y), float(v.z)}; }
FUNCTION Vec3 vec3_of(float3 v) { return {v.x, v.y, v.z}; }

/// Converts between metres and the cells and spacings of shared code.
class Coordinates {
 public:
  /// Open axes count their cells from `origin`, and periodic ones from the start of the period.
  explicit Coordinates(double spacing, const std::array<std::optional<Interval>, 3>& periodic = {}, Vec3 origin = {},
                       int dimensions = 3);

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] FUNCTION double spacing() const { return spacing_; }

  /// Whether cell numbers reach this far.
  [[nodiscard]] FUNCTION bool holds(Vec3 point) const {
    const Vec3 offset = point - origin_;
    const Vec3 reach = cell_metres_ * LAST_CELL;
    return std::fabs(offset.x) < reach.x && std::fabs(offset.y) < reach.y && std::fabs(offset.z) < reach.z;
  }

  /// Folded into the period. A point that is not held moves to the last cell that is.
  [[nodiscard]] FUNCTION Position position(Vec3 point) const {
    Position position = unfolded_position(point);
    position.cell = {wrap_cell(position.cell.x, space_.period.x), wrap_cell(position.cell.y, space_.period.y),
                     wrap_cell(position.cell.z, space_.period.z)};
    return position;
  }

  /// The same, but left outside the period if that is where it lies.
  [[nodiscard]] FUNCTION Position unfolded_position(Vec3 point) const {
    Vec3 whole;
    Vec3 fraction;
    for (int axis = 0; axis < 3; ++axis) {
      const double exact = (point[axis] - origin_[axis]) / cell_metres_[axis];
      const double cells = exact < -LAST_CELL ? -LAST_CELL : exact > LAST_CELL ? LAST_CELL : exact;
      whole[axis] = std::floor(cells);
      fraction[axis] = cells - whole[axis];
    }
    return {{int(whole.x), int(whole.y), int(whole.z)}, {float(fraction.x), float(fraction.y), float(fraction.z)}};
  }

  [[nodiscard]] FUNCTION Vec3 metres(const Position& position) const {
    return origin_ + Vec3{(position.cell.x + double(position.fraction.x)) * cell_metres_.x,
                          (position.cell.y + double(position.fraction.y)) * cell_metres_.y,
                          (position.cell.z + double(position.fraction.z)) * cell_metres_.z};
  }

  /// A length, velocity or acceleration with spacings in place of metres.
  [[nodiscard]] FUNCTION float3 in_spacings(Vec3 vector) const {
    return {float(vector.x / spacing_), float(vector.y / spacing_), float(vector.z / spacing_)};
  }

 private:
  static constexpr double LAST_CELL = CELL_LIMIT - 2;

  double spacing_;
  Vec3 origin_;
  Vec3 cell_metres_;
  Space space_{};
};

}  // namespace octosph
