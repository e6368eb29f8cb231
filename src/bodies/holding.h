// Bodies as the liquid has to see them. One that rests on a floor does not give way to pressure, and one with a cargo
// gives way less. A pressure solve that took them for free would count on room that their contacts then deny.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "bodies/constraint.h"

namespace octosph::bodies {

struct Contact;

/// A symmetric mobility in which moving and turning may be coupled.
struct Response {
  std::array<Twist, 6> columns{};  ///< For a unit impulse along x, y and z, and a unit moment about them.
};

inline Twist operator*(const Response& response, const Twist& impulse) {
  const auto& c = response.columns;
  return {{dot(c[0], impulse), dot(c[1], impulse), dot(c[2], impulse)},
          {dot(c[3], impulse), dot(c[4], impulse), dot(c[5], impulse)}};
}

/// How a body answers to an impulse on another that is jointed to it. The response is not symmetric, and lies by rows.
struct Coupling {
  std::uint32_t other = 0;
  Response response{};
};

struct HeldBody {
  Twist twist;
  Response response;
  std::vector<Coupling> couplings{};
};

/// The greatest share of its mobility that a body's contacts leave it along or about any axis.
double freedom_of(const Body& body, const HeldBody& held);

/// Treats the closed contacts of each loaded pair as rigid. That is exact for one pair, and approximate for a chain.
/// Bodies with `constraints` are solved together, with all their contacts but those with other free bodies.
std::vector<HeldBody> held_bodies(std::span<const Body> bodies, Twist Body::*which, std::span<const Contact> contacts,
                                  std::vector<Constraint> constraints, double dt);

}  // namespace octosph::bodies
