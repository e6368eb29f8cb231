#pragma once

#include <array>
#include <optional>

#include "core/position.h"
#include "octosph/scene.h"

namespace octosph {

/// The shortest periodic axis, in spacings: a particle must not reach two images of another.
constexpr double MIN_PERIOD = 2 * SUPPORT;

/// Converts between metres and the cells and spacings of shared code.
class Coordinates {
 public:
  /// Open axes count their cells from `origin`, and periodic ones from the start of the period.
  explicit Coordinates(double spacing, const std::array<std::optional<Interval>, 3>& periodic = {}, Vec3 origin = {});

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] double spacing() const { return spacing_; }

  /// Whether cell numbers reach this far.
  [[nodiscard]] bool holds(Vec3 point) const;

  /// Folded into the period. A point that is not held moves to the last cell that is.
  [[nodiscard]] Position position(Vec3 point) const;

  /// The same, but left outside the period if that is where it lies.
  [[nodiscard]] Position unfolded_position(Vec3 point) const;

  [[nodiscard]] Vec3 metres(const Position& position) const;

  /// A length, velocity or acceleration with spacings in place of metres.
  [[nodiscard]] float3 in_spacings(Vec3 vector) const;

 private:
  double spacing_;
  Vec3 origin_;
  Vec3 cell_metres_;
  Space space_{};
};

}  // namespace octosph
