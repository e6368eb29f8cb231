#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "scene/checks.h"
#include "scene/keyframe_rules.h"
#include "scene/problem.h"

namespace octosph {
namespace {

/// The faces that `open` may name.
std::vector<std::string_view> faces_of(const Shape& shape) {
  static constexpr auto DIRECTIONS = std::to_array<std::string_view>({"-x", "+x", "-y", "+y", "-z", "+z"});
  if (std::holds_alternative<Box>(shape.geometry)) return {DIRECTIONS.begin(), DIRECTIONS.end()};
  const auto* cylinder = std::get_if<Cylinder>(&shape.geometry);
  if (cylinder == nullptr) return {};
  const Vec3 along = cylinder->to - cylinder->from;
  const int axis = std::max({0, 1, 2}, [&](int a, int b) { return std::abs(along[a]) < std::abs(along[b]); });
  return {"from", "to", DIRECTIONS[2 * axis], DIRECTIONS[2 * axis + 1]};
}

void open_faces(const Checks& check, Key key, const Solid& solid) {
  if (solid.open.empty()) return;
  check.require(solid.container, key + ".open", R"(only a container has open faces; add "container": true)");
  const std::vector<std::string_view> faces = faces_of(solid.shape);
  check.require(!faces.empty(), key + ".open", "only a box or a cylinder has faces to open");
  for (std::size_t i = 0; i < solid.open.size(); ++i) {
    if (std::ranges::count(faces, solid.open[i]) > 0) continue;
    check.fail(fmt::format("{}.open.{}", key, i),
               fmt::format("unknown face \"{}\"; choose from \"{}\"", solid.open[i], fmt::join(faces, "\", \"")));
  }
  if (std::holds_alternative<Box>(solid.shape.geometry)) {
    check.require(std::set(solid.open.begin(), solid.open.end()).size() < faces.size(), key + ".open",
                  "leaves no face");
  }
}

void wall(const Checks& check, Key key, const Solid& solid) {
  check.finite(key + ".surface_velocity", solid.surface_velocity);
  check.require(solid.slip != Slip::free || length(solid.surface_velocity) == 0, key + ".surface_velocity",
                R"(cannot drag liquid that slips freely; leave out "slip": "free")");
  check.require(solid.contact_angle >= 0 && solid.contact_angle <= 180, key + ".contact_angle",
                fmt::format("must be from 0 to 180 degrees, not {}", solid.contact_angle));
  check.not_negative(key + ".friction", solid.friction);
}

void keyframes(const Checks& check, Key key, const std::vector<Keyframe>& frames) {
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Keyframe& frame = frames[i];
    const std::string place = fmt::format("{}.{}", key, i);
    check.finite(place + ".time", frame.time);
    check.finite(place + ".translate", frame.translate);
    check.finite(place + ".rotate", frame.rotate);
    check.require(frame.orientation.has_value() == frames[0].orientation.has_value(), place + ".orientation",
                  "must be given in all keyframes or in none");
    if (const auto& turn = frame.orientation) {
      check.require(frame.rotate == Vec3{}, place, ROTATE_AND_ORIENTATION);
      for (const double part : {turn->w, turn->x, turn->y, turn->z}) check.finite(place + ".orientation", part);
      check.require(is_turn(*turn), place + ".orientation", "must not be zero; [1, 0, 0, 0] is no turn");
    }
    if (i == 0) continue;
    if (const auto problem = problem_between(frames[i - 1], frame)) check.fail(place + ".time", *problem);
  }
}

void motion(const Checks& check, Key key, const Motion& motion) {
  check.require(motion.file.empty() || motion.keyframes.empty(), key, R"(takes "file" or "keyframes", but not both)");
  keyframes(check, key + ".keyframes", motion.keyframes);
  check.finite(key + ".velocity", motion.velocity);
  check.finite(key + ".spin", motion.spin);
  if (motion.pivot) check.finite(key + ".pivot", *motion.pivot);
}

void free_body(const Checks& check, Key key, const Solid& solid) {
  check.require(!solid.density || !solid.mass, key + ".mass", R"(cannot be used with "density"; give one of the two)");
  if (solid.density) check.positive(key + ".density", *solid.density);
  if (solid.mass) check.positive(key + ".mass", *solid.mass);
  check.require(!solid.motion, key + ".motion",
                fmt::format("cannot be used with \"{}\": a solid is driven or moves freely, but not both",
                            solid.density ? "density" : "mass"));
  check.require(!solid.container || !solid.density, key + ".density",
                R"(a container is a shell with no volume; give it a "mass" instead)");
  if (solid.center_of_mass) check.finite(key + ".center_of_mass", *solid.center_of_mass);
  check.finite(key + ".velocity", solid.velocity);
  check.finite(key + ".spin", solid.spin);
}

void no_free_body_keys(const Checks& check, Key key, const Solid& solid) {
  const std::string cause = R"(is only for a free body; give the solid a "density" or a "mass")";
  check.require(!solid.center_of_mass, key + ".center_of_mass", cause);
  check.require(solid.velocity == Vec3{}, key + ".velocity",
                cause + R"(, or drive it with "motion": {"velocity": ...})");
  check.require(solid.spin == Vec3{}, key + ".spin", cause + R"(, or drive it with "motion": {"spin": ...})");
  check.require(std::ranges::count(solid.lock, true) == 0, key + ".lock", cause);
}

}  // namespace

void validate_solid(const Checks& check, Key key, const Solid& solid) {
  check.require(!std::holds_alternative<Points>(solid.shape.geometry), key + ".points", POINTS_ON_A_SOLID);
  validate_shape(check, key, solid.shape);
  wall(check, key, solid);
  open_faces(check, key, solid);
  if (solid.is_free()) {
    free_body(check, key, solid);
  } else {
    no_free_body_keys(check, key, solid);
  }
  if (solid.motion) motion(check, key + ".motion", *solid.motion);
}

}  // namespace octosph
