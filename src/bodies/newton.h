// Sweeps pass a load on by one contact at a time, so a tall stack sways on them as on springs, and a heavy body sinks
// into a light one. This solves all of an island's contacts at once, by an augmented Lagrangian and Newton's method.
#pragma once

#include "bodies/island.h"

namespace octosph::bodies {

struct NewtonLimits {
  double tolerance = 0;      ///< A speed.
  double error_to_beat = 0;  ///< The island is changed only by an answer whose error is less.
  std::size_t work = 0;      ///< In products of two blocks, each of which takes about as long as a sweep over a row.
};

struct NewtonResult {
  bool has_improved = false;
  bool is_solved = false;
  std::size_t work = 0;
};

/// Goes on from the island's impulses and twists. Where the contacts
/// contradict each other, it tends to the twists that break them least. It leaves an island with a linkage as it is.
NewtonResult solve_by_newton(const Island& island, const NewtonLimits& limits);

}  // namespace octosph::bodies
