#include "bodies/hollow.h"

#include <algorithm>

namespace octosph {
namespace {

bool faces_any(const std::vector<Vec3>& openings, Vec3 direction) {
  return std::any_of(openings.begin(), openings.end(), [&](Vec3 opening) { return dot(opening, direction) > 0.3; });
}

}  // namespace

bool Hollow::meets_from_outside(const Nearest& nearest) const {
  return !nearest.cores_cross && nearest.touch.gap > -envelope.margin / 2 && !faces_any(openings, nearest.touch.normal);
}

bool Hollow::append_ball_touches(Vec3 center, double radius, Vec3 travel, std::vector<Touch>& touches) const {
  if (envelope.core == Convex::Core::box) return false;
  const Vec3 axis = envelope.core == Convex::Core::cylinder ? envelope.axes[2] : Vec3{};
  const auto radial = [&](Vec3 v) { return v - dot(v, axis) * axis; };
  const Vec3 place = center - envelope.center;
  const Vec3 half = envelope.half + envelope.margin * Vec3{1, 1, 1};
  if (length(radial(place)) >= half.x || std::abs(dot(place, axis)) >= half.z) return false;

  const auto add_wall = [&](Vec3 normal, double distance) {
    touches.push_back({normal, center + radius * normal, distance - radius - dot(place, normal)});
  };
  // The wall curves towards the ball, so it is taken where the ball will be.
  add_wall(unit_or(radial(place + travel), envelope.axes[0]), half.x);
  for (const Vec3 end : {axis, -axis}) {
    if (end != Vec3{} && !faces_any(openings, end)) add_wall(end, half.z);
  }
  return true;
}

}  // namespace octosph
