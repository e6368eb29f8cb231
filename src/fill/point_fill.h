#pragma once

#include <cstdint>

#include "fill/fluid_fill.h"
#include "geometry/point_tree.h"

namespace octosph::fill {

/// A fluid whose particles are given one by one. Some may be left out, but none is moved. Repeats and
/// neighbors may be anywhere in the list, so every rank checks all of it before it keeps its part.
class PointFill : public FluidFill {
 public:
  /// Reads the fluid's file, if it has one, and refuses more than `limit` points in it.
  PointFill(const Scene& scene, std::size_t index, SceneShapes& shapes, std::uint64_t limit);

  [[nodiscard]] double expected_count() const override { return static_cast<double>(placed_.positions.size()); }
  Points fill(const NamedObstacles& blockers, std::uint64_t room, std::uint64_t limit, Ranks& ranks) override;
  [[nodiscard]] Side side_of(const Box& box) const override;
  [[noreturn]] void refuse_count(double count, std::uint64_t limit) const override;

 private:
  [[nodiscard]] NamedObstacles clips() const;
  void warn_of_spacing();
  void drop_repeats();
  void warn_of_points_on_walls();
  [[nodiscard]] bool covers(Vec3 point) const;

  SceneShapes& shapes_;
  Points placed_;
  geometry::PointTree tree_;  ///< After `fill`, of the points that it kept.
};

}  // namespace octosph::fill
