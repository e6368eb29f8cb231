#include "scene/nozzle.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace octosph {
namespace {

Vec3 unit(Vec3 vector) { return vector / length(vector); }

std::array<double, 2> sides_of(const Emitter& emitter) {
  const double diameter = 2 * emitter.radius.value_or(0);
  return emitter.size.value_or(std::array{diameter, diameter});
}

/// The integral of the speed from the table's first time, which is negative before it.
double distance_at(const std::vector<SpeedAt>& table, double time) {
  double distance = 0;
  SpeedAt last = table.front();
  for (const SpeedAt& next : table) {
    if (next.time <= last.time || time <= last.time) continue;
    const double until = std::min(time, next.time);
    const double speed = std::lerp(last.speed, next.speed, (until - last.time) / (next.time - last.time));
    distance += (until - last.time) * (last.speed + speed) / 2;
    last = {until, speed};
  }
  return distance + (time - last.time) * last.speed;
}

}  // namespace

double narrowest_width(const Emitter& emitter) { return std::ranges::min(sides_of(emitter)); }

double nozzle_area(const Emitter& emitter) {
  const auto [width, height] = sides_of(emitter);
  return width * height * (emitter.size ? 1 : std::numbers::pi / 4);
}

double nozzle_extent(const Emitter& emitter, int axis) {
  constexpr Vec3 Y{0, 1, 0};
  constexpr Vec3 Z{0, 0, 1};
  const Vec3 along = unit(emitter.direction);
  const Vec3 sideways = unit(cross(emitter.up.value_or(are_parallel(along, Y) ? Z : Y), along));
  const auto [width, height] = sides_of(emitter);
  const double from_width = width * std::abs(sideways[axis]);
  const double from_height = height * std::abs(cross(along, sideways)[axis]);
  return emitter.size ? from_width + from_height : std::hypot(from_width, from_height);
}

bool are_parallel(Vec3 a, Vec3 b) { return length(cross(unit(a), unit(b))) < 1e-6; }

double emitted_volume(const Emitter& emitter, double duration) {
  const double end = std::min(emitter.end.value_or(duration), duration);
  if (end <= emitter.start || emitter.speed.empty()) return 0;
  return nozzle_area(emitter) * (distance_at(emitter.speed, end) - distance_at(emitter.speed, emitter.start));
}

}  // namespace octosph
