#include "bodies/holding.h"

#include <algorithm>
#include <cfloat>

#include "bodies/contact.h"
#include "bodies/linkage.h"
#include "bodies/matrix.h"

namespace octosph::bodies {
namespace {

// A pair sticks if it needs less than this share of the friction that it could have.
constexpr double STICKING = 0.9;

// A direction that leaves less than this share of the freedom along it says nothing new.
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
class HeldPair {
 public:
  HeldPair(std::span<const Body> bodies, SolidPair pair, HeldBody& a, HeldBody& b)
      : free_a_(bodies[pair.a].mobility), free_b_(bodies[pair.b].mobility), a_(a), b_(b) {}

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

/// Calls `hold(contact, direction)` for all that one pair's contacts forbid.
void for_each_held_direction(std::span<const Contact> contacts, const auto& hold) {
  double pressing = 0;
  double dragging = 0;
  for (const Contact& contact : contacts) {
    pressing += dot(contact.force, contact.normal);
    dragging += length(cross(contact.force, contact.normal));
  }
  if (!(pressing > 0)) return;
  const bool sticks = dragging < STICKING * contacts[0].friction * pressing;
  for (const Contact& contact : contacts) {
    if (contact.force == Vec3{} && contact.gap > contact.tolerance) continue;
    const Matrix axes = axes_around(contact.normal);
    for (int axis = 2; axis >= (sticks ? 0 : 2); --axis) hold(contact, axes[axis]);
  }
}

void for_each_pair(std::span<const Contact> contacts, const auto& visit) {
  for (auto first = contacts.begin(); first != contacts.end();) {
    const auto end =
        std::find_if(first, contacts.end(), [&](const Contact& other) { return other.pair != first->pair; });
    visit(first->pair, std::span(first, end));
    first = end;
  }
}

Linkages linkages_with_contacts(std::span<const Body> bodies, Twist Body::*which, std::span<const Contact> contacts,
                                std::vector<Constraint> constraints, double dt) {
  if (constraints.empty()) return {};
  std::vector<bool> is_linked(bodies.size());
  for (const Constraint& constraint : constraints) {
    for (const Constraint::Side& side : constraint.sides()) is_linked[side.solid] = true;
  }
  for_each_pair(contacts, [&](SolidPair pair, std::span<const Contact> own) {
    if (!is_linked[pair.a] || (bodies[pair.b].is_free() && !is_linked[pair.b])) return;
    for_each_held_direction(own, [&](const Contact& contact, Vec3 direction) {
      Constraint constraint{.target = -dot(direction, contact.belt), .redundant = REDUNDANT};
      constraint.add_side(bodies, pair.a, which, impulse_at(contact.lever_a, -direction));
      constraint.add_side(bodies, pair.b, which, impulse_at(contact.lever_b, direction));
      constraints.push_back(constraint);
    });
  });
  return {bodies, constraints, dt};
}

void hold_linkage(const Linkage& linkage, std::vector<Twist>& twists, std::span<HeldBody> held) {
  linkage.enforce_on_variant(twists);
  for (const std::uint32_t solid : linkage.members()) held[solid].twist = twists[solid];
  for (const std::uint32_t solid : linkage.members()) {
    std::vector<Coupling>& couplings = held[solid].couplings;
    for (const std::uint32_t other : linkage.members()) {
      if (other != solid) couplings.push_back({other});
    }
    for (int index = 0; index < 6; ++index) {
      for (const std::uint32_t member : linkage.members()) twists[member] = {};
      linkage.push(solid, unit_twist(index), twists);
      held[solid].response.columns[index] = twists[solid];
      for (auto& [other, response] : couplings) response.columns[index] = twists[other];
    }
  }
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

std::vector<HeldBody> held_bodies(std::span<const Body> bodies, Twist Body::*which, std::span<const Contact> contacts,
                                  std::vector<Constraint> constraints, double dt) {
  std::vector<HeldBody> held;
  held.reserve(bodies.size());
  for (const Body& body : bodies) {
    held.push_back({body.*which, {}});
    for (int index = 0; index < 6; ++index) held.back().response.columns[index] = body.mobility * unit_twist(index);
  }
  const Linkages linkages = linkages_with_contacts(bodies, which, contacts, std::move(constraints), dt);
  std::vector<Twist> twists = twists_of(bodies, which);
  for (const Linkage& linkage : linkages.all()) hold_linkage(linkage, twists, held);

  // Pairs of free bodies go first, so that nothing undoes what a floor or a wall forbids.
  for (const bool both_free : {true, false}) {
    for_each_pair(contacts, [&](SolidPair pair, std::span<const Contact> own) {
      const bool is_linked_a = linkages.of(pair.a) != nullptr;
      const bool is_linked_b = linkages.of(pair.b) != nullptr;
      if (bodies[pair.b].is_free() != both_free || (is_linked_a && (is_linked_b || !both_free))) return;
      // A linked body stays as it is, since its response has to agree with its couplings.
      HeldBody spare = is_linked_a || is_linked_b ? held[is_linked_a ? pair.a : pair.b] : HeldBody{};
      HeldPair holding(bodies, pair, is_linked_a ? spare : held[pair.a], is_linked_b ? spare : held[pair.b]);
      for_each_held_direction(own, [&](const Contact& contact, Vec3 direction) { holding.add(contact, direction); });
      holding.narrow_responses();
    });
  }
  return held;
}

}  // namespace octosph::bodies
