// A scene as it is seen from above, cut into columns.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "octosph/scene.h"

namespace octosph::setup {

class PlanGrid {
 public:
  /// It covers `bounds`, or the period along a periodic axis. A column is at least two spacings wide.
  PlanGrid(const Scene& scene, const Box& bounds);

  [[nodiscard]] std::size_t size() const { return counts_[0] * counts_[1]; }
  [[nodiscard]] std::array<std::size_t, 2> place_of(std::size_t column) const {
    return {column % counts_[0], column / counts_[0]};
  }
  [[nodiscard]] std::optional<std::size_t> column_of(Vec3 point) const;

  /// From a column to the next, along the first or the second level axis.
  [[nodiscard]] Vec3 side(int index) const;

  /// With no height. The places count columns from the grid's corner.
  [[nodiscard]] Vec3 point_at(double first, double second) const {
    return corner_ + first * side(0) + second * side(1);
  }
  [[nodiscard]] Vec3 center_of(std::size_t column) const;

  /// The columns that `is_member` joins to this one, itself included. It takes them out of `is_member`.
  std::vector<std::size_t> take_group(std::size_t column, std::vector<bool>& is_member) const;

  /// From each column to the nearest of `sources`, or infinity.
  [[nodiscard]] std::vector<double> distances_from(const std::vector<std::size_t>& sources) const;

 private:
  template <class Visit>
  void for_each_neighbor(std::size_t column, const Visit& visit) const;

  std::array<int, 2> axes_{};
  std::array<bool, 2> is_periodic_{};
  std::array<std::size_t, 2> counts_{};
  std::array<double, 2> widths_{};
  Vec3 corner_;
};

}  // namespace octosph::setup
