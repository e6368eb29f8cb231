#include "geometry/polygon.h"

#include <algorithm>
#include <optional>

#include "geometry/box_tree.h"

namespace octosph {
namespace {

/// Finds the corners of a polygon that may lie in a triangle of three of them, as seen along its normal.
class CornerSearch {
 public:
  CornerSearch(std::span<const Vec3> corners, Vec3 normal) : corners_(corners), normal_(normal) {
    if (corners.size() <= FEW_CORNERS || length(normal) == 0) return;
    std::vector<Box> boxes;
    boxes.reserve(corners.size());
    for (const Vec3 corner : corners) boxes.push_back({flat(corner), flat(corner)});
    tree_.emplace(boxes);
  }

  template <class Accept>
  [[nodiscard]] bool any_near(Vec3 a, Vec3 b, Vec3 c, Accept accept) const {
    if (!tree_) {
      for (std::uint32_t corner = 0; corner < corners_.size(); ++corner) {
        if (accept(corner)) return true;
      }
      return false;
    }
    const Box bounds = bounds_of(std::array{flat(a), flat(b), flat(c)});
    return tree_->any_of(padded(bounds, 1e-3 * longest_side(bounds)), accept);
  }

 private:
  static constexpr std::size_t FEW_CORNERS = 16;

  [[nodiscard]] Vec3 flat(Vec3 point) const { return point - normal_ * (dot(point, normal_) / dot(normal_, normal_)); }

  std::span<const Vec3> corners_;
  Vec3 normal_;
  std::optional<BoxTree> tree_;
};

}  // namespace

std::vector<std::array<std::uint32_t, 3>> triangulated(std::span<const Vec3> corners) {
  Vec3 normal;
  for (std::size_t at = 2; at < corners.size(); ++at) {
    normal += cross(corners[at - 1] - corners[0], corners[at] - corners[0]);
  }
  // Corners that line up do so only to a file's rounding. This is the sine of the angle that counts as none.
  const double straight = 1e-5 * length(normal);
  const auto turn = [&](Vec3 a, Vec3 b, Vec3 c) {
    const double area = dot(cross(b - a, c - a), normal);
    if (area * area <= straight * straight * dot(b - a, b - a) * dot(c - a, c - a)) return 0;
    return area > 0 ? 1 : -1;
  };

  std::vector<std::uint32_t> ring;
  for (std::uint32_t at = 0; at < corners.size(); ++at) {
    if (corners[at] != corners[(at + 1) % corners.size()]) ring.push_back(at);
  }
  const CornerSearch search(corners, normal);
  const auto is_ear = [&](Vec3 a, Vec3 b, Vec3 c) {
    return turn(a, b, c) > 0 && !search.any_near(a, b, c, [&](std::uint32_t other) {
      const Vec3 p = corners[other];
      return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b && p != c &&
             std::ranges::binary_search(ring, other);
    });
  };

  std::vector<std::array<std::uint32_t, 3>> triangles;
  std::size_t tip = 1;
  // A polygon that crosses itself may run out of ears. The rest is then cut as it comes, which leaves no hole.
  for (std::size_t misses = 0; ring.size() >= 3; tip = (tip + 1) % ring.size()) {
    const std::array triangle{ring[(tip + ring.size() - 1) % ring.size()], ring[tip], ring[(tip + 1) % ring.size()]};
    if (misses < ring.size() && ring.size() > 3) {
      misses = is_ear(corners[triangle[0]], corners[triangle[1]], corners[triangle[2]]) ? 0 : misses + 1;
      if (misses > 0) continue;
    }
    triangles.push_back(triangle);
    ring.erase(ring.begin() + static_cast<std::ptrdiff_t>(tip));
  }
  return triangles;
}

}  // namespace octosph
