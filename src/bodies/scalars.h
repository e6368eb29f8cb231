// State as a flat list of numbers.
#pragma once

#include <vector>

#include "bodies/body.h"

namespace octosph {

inline void append(std::vector<double>& scalars, Vec3 v) { scalars.insert(scalars.end(), {v.x, v.y, v.z}); }

inline void append(std::vector<double>& scalars, const Twist& twist) {
  append(scalars, twist.linear);
  append(scalars, twist.angular);
}

inline void append(std::vector<double>& scalars, const Pose& pose) {
  const Quaternion q = pose.orientation;
  append(scalars, pose.position);
  scalars.insert(scalars.end(), {q.w, q.x, q.y, q.z});
}

}  // namespace octosph
