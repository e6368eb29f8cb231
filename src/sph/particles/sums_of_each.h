// Waiting for a GPU takes longer than a small pass, so several passes share one set of reductions.
#pragma once

#include <algorithm>
#include <vector>

#include "sph/particles/particles.h"

namespace octosph::sph {

/// `launch(index, place)` runs a pass that writes its `sums_each` sums at that place, and zero at the others.
template <class Launch>
std::vector<double> sums_of_each(Particles& particles, std::size_t passes, std::size_t sums_each,
                                 const Launch& launch) {
  const std::size_t at_once = REDUCED_SUMS / sums_each;
  std::vector<double> sums;
  for (std::size_t first = 0; first < passes; first += at_once) {
    const std::size_t count = std::min(at_once, passes - first);
    for (std::size_t place = 0; place < count; ++place) launch(first + place, uint(place));
    const Totals totals = particles.take_totals();
    sums.insert(sums.end(), totals.sum.begin(), totals.sum.begin() + std::ptrdiff_t(count * sums_each));
  }
  return sums;
}

}  // namespace octosph::sph
