// Shares a force that acts at one point of a solid's surface among the panels around it, so that none of it is lost.
#pragma once

#include <span>
#include <vector>

#include "geometry/box_tree.h"
#include "geometry/convex_polygon.h"

namespace octosph::sph {

/// What the liquid does to one side of a panel.
struct Stress {
  double pressure = 0;
  Vec3 shear{};
};

class PanelSpreader {
 public:
  /// `sides` are those that liquid can touch, with their areas pointing to it. A force is spread within `reach`.
  PanelSpreader(std::vector<geometry::AreaElement> sides, double reach);

  [[nodiscard]] const std::vector<geometry::AreaElement>& sides() const { return sides_; }

  /// Adds to the stresses of the sides that face along `normal`. `images` are the point and its periodic images.
  void spread(std::span<const Vec3> images, Vec3 normal, Vec3 force, std::span<Stress> stresses) const;

 private:
  struct Share {
    std::uint32_t side = 0;
    double weight = 0;
  };

  void add_shares(Vec3 point, Vec3 normal, std::vector<Share>& shares) const;

  std::vector<geometry::AreaElement> sides_;
  double reach_;
  geometry::BoxTree tree_;
};

}  // namespace octosph::sph
