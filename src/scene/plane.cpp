#include "scene/plane.h"

#include <cmath>
#include <numbers>

#include "scene/nozzle.h"
#include "scene/value.h"

namespace octosph::scene {

bool stays_in_plane(Quaternion turn) { return std::hypot(turn.x, turn.y) <= 1e-6 * length(turn); }

Emitter in_plane(Emitter emitter, const Scene& scene) {
  emitter.center = in_plane(emitter.center);
  emitter.direction = in_plane(emitter.direction);
  if (emitter.up && are_parallel(*emitter.up, emitter.direction)) emitter.up.reset();
  const std::array<Vec3, 3> axes = nozzle_axes(emitter);
  const double side = nozzle_sides(emitter)[std::abs(axes[0].z) < std::abs(axes[1].z) ? 0 : 1];
  emitter.radius.reset();
  emitter.size = {prism_length(scene), side};
  emitter.up = cross({0, 0, 1}, axes[2]);
  return emitter;
}

Motion in_plane(Motion motion, const Scene& scene, const std::string& key) {
  const Location at(scene, key);
  at.require(in_plane(motion.spin) == Vec3{}, "spin", TURN_OUT_OF_PLANE);
  motion.velocity = in_plane(motion.velocity);
  if (motion.pivot) motion.pivot = in_plane(*motion.pivot);
  if (motion.wave) {
    motion.wave->direction = in_plane(motion.wave->direction);
    at.require(motion.wave->direction != Vec3{}, "wave.direction", DIRECTION_OUT_OF_PLANE);
  }
  for (Keyframe& frame : motion.keyframes) {
    const Quaternion tilt = turn_by(in_plane(frame.rotate) * (std::numbers::pi / 180));
    at.require(stays_in_plane(frame.orientation.value_or(tilt)), motion.file.empty() ? "keyframes" : "file",
               TURN_OUT_OF_PLANE);
    frame.translate = in_plane(frame.translate);
    frame.rotate = {0, 0, frame.rotate.z};
    if (frame.orientation) frame.orientation = normalized({frame.orientation->w, 0, 0, frame.orientation->z});
  }
  return motion;
}

}  // namespace octosph::scene
