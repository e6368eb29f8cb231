#include "geometry/polygon.h"

#include <algorithm>

namespace octosph {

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
  const auto is_ear = [&](Vec3 a, Vec3 b, Vec3 c) {
    return turn(a, b, c) > 0 && std::none_of(ring.begin(), ring.end(), [&](std::uint32_t other) {
             const Vec3 p = corners[other];
             return turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && p != a && p != b && p != c;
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
