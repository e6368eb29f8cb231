#include "scene/openings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "scene/plane.h"
#include "scene/special_values.h"

namespace octosph::scene {
namespace {

constexpr std::array<std::string_view, 2> PROFILE_NAMES{"uniform", "parabolic"};

}  // namespace

void add_condition(Keys& keys, Opening& opening) {
  keys.add("level", opening.level, bind_series, "The height of the surface outside, in meters.");
  keys.add("pressure", opening.pressure, bind_series, "The gauge pressure at the center, in Pa.");
  keys.add("speed", opening.speed, bind_series, "The mean speed into the scene, in m/s.");
  keys.add("discharge", opening.discharge, bind_series, "The flow into the scene, in m³/s.");
  keys.add("profile", opening.profile, PROFILE_NAMES, "How a speed or a discharge is spread over the opening.");
}

void check_condition(const Location& at, const Opening& opening) {
  std::vector<std::string_view> given;
  if (!opening.level.empty()) given.emplace_back("level");
  if (!opening.pressure.empty()) given.emplace_back("pressure");
  if (!opening.speed.empty()) given.emplace_back("speed");
  if (!opening.discharge.empty()) given.emplace_back("discharge");
  at.require(!given.empty(), R"(needs one of "level", "pressure", "speed" and "discharge")");
  at.require(given.size() == 1,
             fmt::format(R"(has "{}", but can hold only one condition; for a fast stream of a given )"
                         "depth, give its speed and make the opening that high",
                         fmt::join(given, R"(" and ")")));
  const Scene& scene = at.scene();
  at.require(opening.level.empty() || length(is_planar(scene) ? in_plane(scene.gravity) : scene.gravity) > 0, "level",
             R"(means nothing without gravity; give a "pressure")");
  at.require(opening.profile == Opening::Profile::uniform || (opening.level.empty() && opening.pressure.empty()),
             "profile", R"(is only for a "speed" or a "discharge")");
}

Emitter outline_of(const Opening& opening) {
  return {.center = opening.center,
          .direction = opening.direction,
          .radius = opening.radius,
          .size = opening.size,
          .up = opening.up,
          .speed = {SpeedAt{}},
          .material = opening.material,
          .tracers = opening.tracers};
}

}  // namespace octosph::scene
