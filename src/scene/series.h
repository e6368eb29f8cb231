// Values that are given at times, joined by straight lines, and held at both ends.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "octosph/scene.h"

namespace octosph::scene {

template <class Entry>
double value_at(const std::vector<Entry>& series, double time, double Entry::*value) {
  const auto after = std::ranges::upper_bound(series, time, {}, &Entry::time);
  if (after == series.begin()) return *after.*value;
  const Entry& before = *(after - 1);
  if (after == series.end()) return before.*value;
  return std::lerp(before.*value, *after.*value, (time - before.time) / (after->time - before.time));
}

/// The series must not be empty.
inline double value_at(const Series& series, double time) { return value_at(series, time, &ValueAt::value); }

}  // namespace octosph::scene
