#pragma once

#include <cmath>

#include "octosph/vec3.h"

namespace octosph {

/// A turn. Its length is 1.
struct Quaternion {
  double w = 1;
  double x = 0;
  double y = 0;
  double z = 0;

  bool operator==(const Quaternion&) const = default;
};

/// The turn `b`, and then `a`.
inline Quaternion operator*(Quaternion a, Quaternion b) {
  return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
          a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

inline Vec3 operator*(Quaternion turn, Vec3 v) {
  const Vec3 axis{turn.x, turn.y, turn.z};
  return v + 2 * cross(axis, cross(axis, v) + turn.w * v);
}

inline Quaternion inverse(Quaternion turn) { return {turn.w, -turn.x, -turn.y, -turn.z}; }

inline double length(Quaternion q) { return std::sqrt(q.w * q.w + q.x * q.x + q.y * q.y + q.z * q.z); }

inline Quaternion normalized(Quaternion q) {
  const double size = length(q);
  return {q.w / size, q.x / size, q.y / size, q.z / size};
}

/// About the vector, by its length in radians.
inline Quaternion turn_by(Vec3 radians) {
  const double angle = length(radians);
  const Vec3 axis = radians * (angle > 0 ? std::sin(angle / 2) / angle : 0);
  return {std::cos(angle / 2), axis.x, axis.y, axis.z};
}

/// The reverse of `turn_by`, the short way round.
inline Vec3 radians_of(Quaternion turn) {
  const Vec3 axis = Vec3{turn.x, turn.y, turn.z} * (turn.w < 0 ? -1 : 1);
  const double sine = length(axis);
  return sine > 0 ? axis * (2 * std::atan2(sine, std::abs(turn.w)) / sine) : Vec3{};
}

/// Where a solid is. Its point p in the scene now lies at position + orientation * (p - center), with the center that
/// SceneReport::centers gives.
struct Pose {
  Vec3 position;
  Quaternion orientation{};

  bool operator==(const Pose&) const = default;
};

/// At steady speed and spin, the short way round.
inline Pose between(const Pose& from, const Pose& to, double share) {
  return {from.position + share * (to.position - from.position),
          turn_by(share * radians_of(to.orientation * inverse(from.orientation))) * from.orientation};
}

}  // namespace octosph
