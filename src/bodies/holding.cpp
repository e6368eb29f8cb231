#include "bodies/holding.h"

#include <algorithm>
#include <cfloat>

#include "bodies/contact.h"
#include "bodies/matrix.h"

namespace octosph::bodies {
namespace {

// A pair sticks if it needs less than this share of the friction that it could have.
constexpr double STICKING = 0.9;

// A joint that leaves less than this share of the freedom along it says nothing new.
constexpr double REDUNDANT = 1e-4;
constexpr double ROUNDING = 1e-9;

Twist unit_twist(int index) {
  Twist unit;
  (index < 3 ? unit.linear : unit.angular)[index % 3] = 1;
  return unit;
}

// Impulses or twists of both bodies of a pair.
struct Both {
  Twist a;
  Twist b;
};

double dot(const Both& x, const Both& y) { return dot(x.a, y.a) + dot(x.b, y.b); }

// Gram and Schmidt's method, with the mobilities as its measure.
class Joints {
 public:
  Joints(std::span<const Body> bodies, std::span<HeldBody> held, SolidPair pair)
      : free_a_(bodies[pair.a].mobility), free_b_(bodies[pair.b].mobility), a_(held[pair.a]), b_(held[pair.b]) {}

  void add(const Contact& contact, Vec3 direction) {
    const Both row{-1 * impulse_at(contact.lever_a, direction), impulse_at(contact.lever_b, direction)};
    Both answer{a_.response * row.a, b_.response * row.b};
    const double whole = dot(row, answer);
    const double unheld = dot(row, {free_a_ * row.a, free_b_ * row.b});
    for (const Both& earlier : answers_) {
      const double part = dot(row, earlier);
      answer = {answer.a - part * earlier.a, answer.b - part * earlier.b};
    }
    const double left = dot(row, answer);
    if (!(left > REDUNDANT * whole + ROUNDING * unheld)) return;
    const double impulse = -dot(direction, relative_velocity(contact, a_.twist, b_.twist)) / left;
    a_.twist = a_.twist + impulse * answer.a;
    b_.twist = b_.twist + impulse * answer.b;
    answers_.push_back({(1 / std::sqrt(left)) * answer.a, (1 / std::sqrt(left)) * answer.b});
  }

  void narrow_responses() {
    for (const auto& [of_a, of_b] : answers_) {
      for (int index = 0; index < 6; ++index) {
        a_.response.columns[index] = a_.response.columns[index] - dot(of_a, unit_twist(index)) * of_a;
        b_.response.columns[index] = b_.response.columns[index] - dot(of_b, unit_twist(index)) * of_b;
      }
    }
  }

 private:
  const Mobility& free_a_;
  const Mobility& free_b_;
  HeldBody& a_;
  HeldBody& b_;
  std::vector<Both> answers_;
};

void hold_pair(std::span<const Contact> contacts, std::span<const Body> bodies, std::span<HeldBody> held) {
  double pressing = 0;
  double dragging = 0;
  for (const Contact& contact : contacts) {
    pressing += dot(contact.force, contact.normal);
    dragging += length(cross(contact.force, contact.normal));
  }
  if (!(pressing > 0)) return;
  const SolidPair pair = contacts[0].pair;
  const bool sticks = dragging < STICKING * contacts[0].friction * pressing;
  Joints joints(bodies, held, pair);
  for (const Contact& contact : contacts) {
    if (contact.force == Vec3{} && contact.gap > contact.tolerance) continue;
    const Matrix axes = axes_around(contact.normal);
    for (int axis = 2; axis >= (sticks ? 0 : 2); --axis) joints.add(contact, axes[axis]);
  }
  joints.narrow_responses();
}

}  // namespace

double freedom_of(const Body& body, const HeldBody& held) {
  double most = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const double moving = held.response.columns[axis].linear[axis] / (body.mobility.linear[axis] + DBL_MIN);
    const double turning =
        held.response.columns[3 + axis].angular[axis] / (body.mobility.angular[axis][axis] + DBL_MIN);
    most = std::max({most, moving, turning});
  }
  return std::min(most, 1.0);
}

std::vector<HeldBody> held_bodies(std::span<const Body> bodies, Twist Body::*which, std::span<const Contact> contacts) {
  std::vector<HeldBody> held;
  held.reserve(bodies.size());
  for (const Body& body : bodies) {
    held.push_back({body.*which, {}});
    for (int index = 0; index < 6; ++index) held.back().response.columns[index] = body.mobility * unit_twist(index);
  }
  // Pairs of free bodies go first, so that nothing undoes what a floor or a wall forbids.
  for (const bool both_free : {true, false}) {
    for (auto first = contacts.begin(); first != contacts.end();) {
      const auto end =
          std::find_if(first, contacts.end(), [&](const Contact& other) { return other.pair != first->pair; });
      if (bodies[first->pair.b].is_free() == both_free) hold_pair({first, end}, bodies, held);
      first = end;
    }
  }
  return held;
}

}  // namespace octosph::bodies
