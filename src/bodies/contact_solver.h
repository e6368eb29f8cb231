// Solves a step's contacts, island by island.
#pragma once

#include <span>

#include "bodies/crushing.h"

namespace octosph::bodies {

struct ContactSettings {
  double dt = 0;
  double share = 1;  ///< Of `dt`, that will pass.
  double speed_tolerance = 0;
  double longest_push = 0;  ///< The most of an overlap that a step undoes.
};

/// One of each for every solid.
struct ContactUnknowns {
  std::vector<Twist> twists;
  std::vector<Twist> pushes;  ///< Further twists that part what overlaps. They move the bodies but give no momentum.
  std::vector<Squeeze> squeezes;
  std::vector<int> waits;  ///< The steps until Newton's method, having failed, is tried again.
};

/// Changes the twists so that no gap is more than closed after `dt`, and the linkages keep to their stops. Each force
/// is a first guess, and then the answer.
std::optional<Crush> solve_contacts(std::span<const Body> bodies, std::span<Contact> contacts, Linkages& linkages,
                                    const ContactSettings& settings, ContactUnknowns& unknowns);

}  // namespace octosph::bodies
