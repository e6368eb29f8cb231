#include "scene/keyframe_rules.h"
#include "scene/names.h"
#include "scene/problem.h"
#include "scene/read_parts.h"

namespace octosph {
namespace {

namespace fs = std::filesystem;

Keyframe read_keyframe(const Value& value) {
  value.expect_keys({"time", "translate", "rotate", "orientation"});
  Keyframe frame{value.at("time").as<double>()};
  value.read_optional("translate", frame.translate);
  value.read_optional("rotate", frame.rotate);
  if (const auto orientation = value.find("orientation")) {
    if (value.find("rotate")) value.fail(ROTATE_AND_ORIENTATION);
    frame.orientation = at_unit_length(orientation->as<Quaternion>());
  }
  return frame;
}

Motion read_motion(const Value& value, const fs::path& folder) {
  value.expect_keys({"file", "keyframes", "velocity", "spin", "pivot"});
  Motion motion;
  if (const auto file = value.find("file")) {
    motion.file = read_path(*file, folder);
    if (motion.file.empty()) file->fail("must not be empty");
  }
  for (const Value& frame : value.list("keyframes")) motion.keyframes.push_back(read_keyframe(frame));
  value.read_optional("velocity", motion.velocity);
  value.read_optional("spin", motion.spin);
  value.read_optional("pivot", motion.pivot);
  return motion;
}

void read_free_body(const Value& value, Solid& solid) {
  value.read_optional("density", solid.density);
  value.read_optional("mass", solid.mass);
  value.read_optional("center_of_mass", solid.center_of_mass);
  value.read_optional("velocity", solid.velocity);
  value.read_optional("spin", solid.spin);
  for (const Value& axis : value.list("lock")) solid.lock[axis.choice(LOCK_NAMES)] = true;
}

}  // namespace

Solid read_solid(const Value& value, const fs::path& folder) {
  value.expect_keys(
      with_shape_keys({"name", "container", "open", "slip", "surface_velocity", "contact_angle", "friction", "motion",
                       "density", "mass", "center_of_mass", "velocity", "spin", "lock"}));
  if (const auto points = value.find("points")) points->fail(POINTS_ON_A_SOLID);
  Solid solid{"", read_shape(value, folder, SOLID_GEOMETRY_NAMES)};
  value.read_optional("name", solid.name);
  value.read_optional("container", solid.container);
  for (const Value& face : value.list("open")) solid.open.push_back(face.as<std::string>());
  if (const auto slip = value.find("slip")) solid.slip = Slip(slip->choice(SLIP_NAMES));
  value.read_optional("surface_velocity", solid.surface_velocity);
  value.read_optional("contact_angle", solid.contact_angle);
  value.read_optional("friction", solid.friction);
  if (const auto motion = value.find("motion")) solid.motion = read_motion(*motion, folder);
  read_free_body(value, solid);
  return solid;
}

}  // namespace octosph
