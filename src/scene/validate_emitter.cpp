#include <fmt/format.h>

#include "scene/checks.h"
#include "scene/names.h"
#include "scene/nozzle.h"
#include "scene/problem.h"

namespace octosph {
namespace {

void direction(const Checks& check, Key key, Vec3 vector) {
  check.finite(key, vector);
  check.require(length(vector) >= SMALLEST_NUMBER, key, "must not be zero");
}

void opening(const Checks& check, Key key, const Emitter& emitter) {
  check.finite(key + ".center", emitter.center);
  direction(check, key + ".direction", emitter.direction);
  check.require(emitter.radius.has_value() != emitter.size.has_value(), key,
                R"(needs exactly one of "radius", "size")");
  if (emitter.radius) check.positive(key + ".radius", *emitter.radius);
  if (emitter.size) {
    for (const double side : *emitter.size) check.positive(key + ".size", side);
  }
  if (!emitter.up) return;
  direction(check, key + ".up", *emitter.up);
  check.require(!are_parallel(*emitter.up, emitter.direction), key + ".up", R"(must not lie along "direction")");
}

void speed(const Checks& check, Key key, const std::vector<SpeedAt>& table) {
  check.require(!table.empty(), key, "needs a number, or at least one pair of time and speed");
  for (std::size_t i = 0; i < table.size(); ++i) {
    const std::string place = table.size() == 1 ? key : fmt::format("{}.{}", key, i);
    check.finite(place, table[i].time);
    check.not_negative(place, table[i].speed);
    if (i == 0) continue;
    if (const auto problem = problem_with_order(table[i].time, table[i - 1].time)) {
      check.fail(place, "time " + *problem);
    }
  }
}

void times(const Checks& check, Key key, const Emitter& emitter) {
  check.not_negative(key + ".start", emitter.start);
  if (!emitter.end) return;
  check.finite(key + ".end", *emitter.end);
  check.require(*emitter.end >= emitter.start, key + ".end",
                fmt::format("must not be before the start at {}, but is {}", emitter.start, *emitter.end));
}

void place_in_scene(const Checks& check, Key key, const Emitter& emitter) {
  const Scene& scene = check.scene();
  for (int axis = 0; axis < 3; ++axis) {
    const auto require_within = [&](Interval range, std::string_view what) {
      const double at = emitter.center[axis];
      const double slack = ROUNDING * scene.spacing;
      check.require(at >= range.min - slack && at <= range.max + slack, key + ".center",
                    fmt::format("lies outside {}: its {} is {}, not from {} to {}", what, AXIS_NAMES[axis], at,
                                range.min, range.max));
    };
    if (scene.bounds) require_within({scene.bounds->min[axis], scene.bounds->max[axis]}, "the bounds");
    const auto& period = scene.periodic[axis];
    if (!period) continue;
    require_within(*period, "the period");
    const double extent = nozzle_extent(emitter, axis);
    check.require(extent <= (period->max - period->min) * (1 + ROUNDING), key + (emitter.size ? ".size" : ".radius"),
                  fmt::format("the nozzle is {:.6g} m wide in {}, so it would overlap itself in a period of {:.6g} m",
                              extent, AXIS_NAMES[axis], period->max - period->min));
  }
}

}  // namespace

void validate_emitter(const Checks& check, Key key, const Emitter& emitter) {
  opening(check, key, emitter);
  speed(check, key + ".speed", emitter.speed);
  times(check, key, emitter);
  place_in_scene(check, key, emitter);
}

}  // namespace octosph
