// Readings between two steps. A weight of 0 is `before`, and 1 is `after`.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph {

/// Holds the particles of `after`. On a periodic axis each takes the short way, and ends inside the period.
Frame interpolate(const Frame& before, const Frame& after, double weight,
                  const std::array<std::optional<Interval>, 3>& periodic);

std::vector<double> interpolate(const std::vector<double>& before, const std::vector<double>& after, double weight);

}  // namespace octosph
