#include "bodies/linkage.h"

#include <algorithm>
#include <utility>

#include "bodies/matrix.h"
#include "geometry/disjoint_sets.h"

namespace octosph::bodies {
namespace {

constexpr int MOST_STOP_SWEEPS = 100;

// A spring pulls as it would at some share of the step. At the end it is stable however stiff, and at the start it
// damps nothing. The share is this many times the square of the angle through which it swings in a step.
constexpr double SHARE_BY_SWING = 4;
constexpr double LEAST_SHARE_OF_STEP = 1e-6;

bool share_a_body(const Constraint& a, const Constraint& b) {
  return std::ranges::any_of(a.sides(), [&](const Constraint::Side& side) {
    return std::ranges::count(b.sides(), side.solid, &Constraint::Side::solid) > 0;
  });
}

}  // namespace

Linkage::Linkage(std::span<const Body> bodies, std::span<const Constraint> constraints, double dt)
    : bodies_(bodies), dt_(dt) {
  // Rigid ones go first, or a stiff spring could make one seem redundant.
  for (const bool is_soft : {false, true}) {
    for (const Constraint& constraint : constraints) {
      if (!constraint.is_stop() && constraint.is_soft() == is_soft) add_equation(constraint);
    }
  }
  values_.resize(equations_.size());
  for (const Constraint& constraint : constraints) {
    for (const Constraint::Side& side : constraint.sides()) members_.push_back(side.solid);
    if (constraint.is_stop()) add_stop(constraint);
  }
  std::ranges::sort(members_);
  members_.erase(std::unique(members_.begin(), members_.end()), members_.end());
}

// The speed of one for a unit impulse of the other, if nothing else held the bodies.
double Linkage::coupling(const Constraint& a, const Constraint& b) const {
  double sum = 0;
  for (const auto& [solid, row] : a.sides()) {
    for (const Constraint::Side& other : b.sides()) {
      if (other.solid == solid) sum += dot(row, bodies_[solid].mobility * other.row);
    }
  }
  return sum;
}

// About what its coupling with itself would be with no lock, against which rounding is judged.
double Linkage::freedom_scale(const Constraint& constraint) const {
  double sum = 0;
  for (const auto& [solid, row] : constraint.sides()) {
    const auto& [linear, angular] = bodies_[solid].mobility;
    const double area = bodies_[solid].radius * bodies_[solid].radius;
    const double mobility = length(linear) > 0 ? length(linear) : trace(angular) * area;
    sum += mobility * (squared(row.linear) + squared(row.angular) / area);
  }
  return sum;
}

void Linkage::add_equation(const Constraint& constraint) {
  Equation own{constraint};
  while (own.first < equations_.size() && !share_a_body(equations_[own.first].constraint, constraint)) ++own.first;
  double freedom = coupling(constraint, constraint);
  const double rounding = constraint.redundant * std::max(freedom, freedom_scale(constraint));
  for (std::size_t index = own.first; index < equations_.size(); ++index) {
    const Equation& earlier = equations_[index];
    double rest = coupling(constraint, earlier.constraint);
    for (std::size_t k = std::max(own.first, earlier.first); k < index; ++k) {
      rest -= own.factors[k - own.first] * earlier.factors[k - earlier.first];
    }
    own.factors.push_back(rest * earlier.inverse_pivot);
    freedom -= own.factors.back() * own.factors.back();
  }
  if (constraint.is_soft()) {
    const auto& [force, stiffness, damping] = constraint.spring;
    const double share = std::clamp(SHARE_BY_SWING * stiffness * freedom * dt_ * dt_, LEAST_SHARE_OF_STEP, 1.0);
    const double resistance = share * dt_ * stiffness + damping;
    own.softness = 1 / (dt_ * resistance);
    own.constraint.target += force / resistance;
    own.inverse_pivot = 1 / std::sqrt(std::max(freedom, rounding) + own.softness);
  } else if (freedom > rounding) {
    own.inverse_pivot = 1 / std::sqrt(freedom);
  }
  equations_.push_back(std::move(own));
}

void Linkage::add_stop(const Constraint& constraint) {
  std::vector<Twist> answer(bodies_.size());
  push(constraint, 1, answer);
  const double freedom = constraint.speed(answer);
  const auto& [solid, row] = constraint.sides()[0];
  stops_.push_back({.constraint = constraint,
                    .mass = freedom > constraint.redundant * freedom_scale(constraint) ? 1 / freedom : 0,
                    .reach = row.linear == Vec3{} ? bodies_[solid].radius : 1});
}

void Linkage::give(const Constraint& constraint, double impulse, std::span<Twist> twists) const {
  for (const auto& [solid, row] : constraint.sides()) {
    twists[solid] = twists[solid] + bodies_[solid].mobility * (impulse * row);
  }
}

void Linkage::make_up(std::span<Twist> twists, const auto& shortfall) const {
  for (std::size_t index = 0; index < equations_.size(); ++index) {
    const Equation& own = equations_[index];
    double rest = shortfall(own);
    for (std::size_t k = own.first; k < index; ++k) rest -= own.factors[k - own.first] * values_[k];
    values_[index] = rest * own.inverse_pivot;
  }
  for (std::size_t index = equations_.size(); index-- > 0;) {
    const Equation& own = equations_[index];
    values_[index] *= own.inverse_pivot;
    for (std::size_t k = own.first; k < index; ++k) values_[k] -= own.factors[k - own.first] * values_[index];
    give(own.constraint, values_[index], twists);
  }
}

void Linkage::enforce_on_variant(std::span<Twist> twists) const {
  make_up(twists, [&](const Equation& own) {
    return own.constraint.target - own.constraint.speed(twists) - own.softness * own.impulse;
  });
}

void Linkage::enforce(std::span<Twist> twists) {
  enforce_on_variant(twists);
  for (std::size_t index = 0; index < equations_.size(); ++index) equations_[index].impulse += values_[index];
}

void Linkage::release(std::span<Twist> twists) {
  for (Equation& own : equations_) give(own.constraint, -std::exchange(own.impulse, 0), twists);
}

void Linkage::push(const Constraint& constraint, double impulse, std::span<Twist> twists) const {
  give(constraint, impulse, twists);
  make_up(twists, [&](const Equation& own) { return -impulse * coupling(own.constraint, constraint); });
}

void Linkage::push(std::uint32_t solid, const Twist& impulse, std::span<Twist> twists) const {
  push({.both_sides = {{{solid, impulse}}}, .side_count = 1}, 1, twists);
}

void Linkage::undo_errors(double seconds, std::span<Twist> twists) const {
  make_up(twists,
          [&](const Equation& own) { return own.constraint.error != nullptr ? -*own.constraint.error / seconds : 0; });
}

void Linkage::start_stops(std::span<Twist> twists, double tolerance) {
  for (Stop& stop : stops_) {
    stop.impulse = stop.mass > 0 ? dt_ * *stop.constraint.load : 0;
    if (stop.impulse != 0) push(stop.constraint, stop.impulse, twists);
  }
  for (int done = 0; done < MOST_STOP_SWEEPS; ++done) {
    if (sweep_stops(twists) <= tolerance * tolerance) break;
  }
}

double Linkage::sweep_stops(std::span<Twist> twists) {
  double largest = 0;
  for (Stop& stop : stops_) {
    const Constraint& own = stop.constraint;
    const double wanted = stop.impulse + stop.mass * (own.target - own.speed(twists));
    const double impulse = std::clamp(wanted, dt_ * own.least_load, dt_ * own.most_load);
    const double change = impulse - std::exchange(stop.impulse, impulse);
    if (change == 0) continue;
    push(own, change, twists);
    largest = std::max(largest, std::pow(stop.reach * change / stop.mass, 2));
  }
  return largest;
}

bool Linkage::is_stopped() const {
  return std::ranges::any_of(stops_, [](const Stop& stop) { return stop.impulse != 0; });
}

// A spring's load follows from the twists, and so counts what contacts have added.
void Linkage::report(std::span<const Twist> twists) const {
  for (const Equation& own : equations_) {
    const Constraint& constraint = own.constraint;
    if (constraint.load == nullptr) continue;
    *constraint.load =
        (constraint.is_soft() ? (constraint.target - constraint.speed(twists)) / own.softness : own.impulse) / dt_;
  }
  for (const Stop& stop : stops_) *stop.constraint.load = stop.impulse / dt_;
}

Linkages::Linkages(std::span<const Body> bodies, std::span<const Constraint> constraints, double dt)
    : numbers_(bodies.size()) {
  geometry::DisjointSets sets(bodies.size());
  for (const Constraint& constraint : constraints) {
    if (constraint.side_count == 2) sets.merge(constraint.both_sides[0].solid, constraint.both_sides[1].solid);
  }
  std::vector<std::vector<Constraint>> groups;
  for (const Constraint& constraint : constraints) {
    if (constraint.side_count == 0) continue;
    std::size_t& number = numbers_[sets.root(constraint.both_sides[0].solid)];
    if (number == 0) {
      groups.emplace_back();
      number = groups.size();
    }
    groups[number - 1].push_back(constraint);
  }
  for (const std::vector<Constraint>& group : groups) {
    for (const std::uint32_t solid : linkages_.emplace_back(bodies, group, dt).members()) {
      numbers_[solid] = linkages_.size();
    }
  }
}

std::vector<Twist> twists_of(std::span<const Body> bodies, Twist Body::*which) {
  std::vector<Twist> twists(bodies.size());
  std::ranges::transform(bodies, twists.begin(), which);
  return twists;
}

}  // namespace octosph::bodies
