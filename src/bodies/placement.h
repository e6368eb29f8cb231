// Between a solid's points as the scene gives them and where they are now.
#pragma once

#include "bodies/body.h"

namespace octosph::bodies {

inline Vec3 now_in_world(const Body& body, Vec3 in_scene) {
  return body.pose.position + body.pose.orientation * (in_scene - body.center);
}

inline Vec3 as_in_scene(const Body& body, Vec3 in_world) {
  return body.center + inverse(body.pose.orientation) * (in_world - body.pose.position);
}

}  // namespace octosph::bodies
