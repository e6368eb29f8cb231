// About how many particles emitters add over a whole run. A nozzle's lattice makes the true count differ a little.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "scene/nozzle.h"

namespace octosph {

inline std::uint64_t expected_emission(const Scene& scene, const Emitter& emitter) {
  const double count = emitted_volume(emitter, scene.duration) / std::pow(scene.spacing, 3);
  return static_cast<std::uint64_t>(std::min(std::round(count), 1e15));
}

inline std::uint64_t expected_emission(const Scene& scene) {
  double total = 0;
  for (const Emitter& emitter : scene.emitters) total += static_cast<double>(expected_emission(scene, emitter));
  return static_cast<std::uint64_t>(std::min(total, 1e15));
}

}  // namespace octosph
