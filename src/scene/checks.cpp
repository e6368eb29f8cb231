#include "scene/checks.h"

#include <fmt/format.h>

#include <cmath>

#include "scene/problem.h"

namespace octosph {

void Checks::fail(Key key, std::string_view cause) const { throw scene_error(scene_, key, cause); }

void Checks::require(bool holds, Key key, std::string_view cause) const {
  if (!holds) fail(key, cause);
}

void Checks::finite(Key key, double value) const {
  if (std::abs(value) <= LARGEST_NUMBER) return;
  fail(key, fmt::format("must be finite and at most {:g} in size, not {}", LARGEST_NUMBER, value));
}

void Checks::finite(Key key, Vec3 vector) const {
  for (int axis = 0; axis < 3; ++axis) finite(key, vector[axis]);
}

void Checks::not_negative(Key key, double value) const {
  finite(key, value);
  if (value < 0) fail(key, fmt::format("must not be negative, but is {}", value));
}

void Checks::positive(Key key, double value) const {
  finite(key, value);
  if (value <= 0) fail(key, fmt::format("must be positive, not {}", value));
  if (value < SMALLEST_NUMBER) fail(key, fmt::format("must be at least {:g}, not {}", SMALLEST_NUMBER, value));
}

void Checks::ascending(Key key, Interval interval) const {
  finite(key, interval.min);
  finite(key, interval.max);
  require(interval.min < interval.max, key, "the first number must be less than the second");
}

}  // namespace octosph
