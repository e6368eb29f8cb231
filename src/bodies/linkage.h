// Solves the constraints on free bodies directly, so that a joint holds whatever the masses.
#pragma once

#include <span>
#include <vector>

#include "bodies/constraint.h"

namespace octosph::bodies {

/// Free bodies that constraints tie together, at their present poses. Each list of twists has one for every solid.
class Linkage {
 public:
  Linkage(std::span<const Body> bodies, std::span<const Constraint> constraints, double dt);

  [[nodiscard]] std::span<const std::uint32_t> members() const { return members_; }

  /// Makes the twists keep all but the stops. It remembers its impulses, so a second call answers only to what has
  /// changed in between, and a spring acts once.
  void enforce(std::span<Twist> twists);

  /// The same for a variant of the twists that were last enforced. It remembers nothing.
  void enforce_on_variant(std::span<Twist> twists) const;

  /// Undoes `enforce`.
  void release(std::span<Twist> twists);

  /// Adds what an impulse on one member gives them all.
  void push(std::uint32_t solid, const Twist& impulse, std::span<Twist> twists) const;

  /// Adds the twists that would undo the constraints' errors within `seconds`.
  void undo_errors(double seconds, std::span<Twist> twists) const;

  /// Gives the stops their last loads, and solves them to a speed of `tolerance`.
  void start_stops(std::span<Twist> twists, double tolerance);

  /// One sweep of sequential impulses. Returns the square of the largest correction, as a speed.
  double sweep_stops(std::span<Twist> twists);

  [[nodiscard]] bool is_stopped() const;

  /// Writes each constraint's load in the step that ends with these twists.
  void report(std::span<const Twist> twists) const;

 private:
  /// A row of the Cholesky factor starts at the first equation that shares a body with it.
  struct Equation {
    Constraint constraint;
    std::size_t first = 0;
    std::vector<double> factors{};
    double inverse_pivot = 0;  ///< Zero if it is redundant.
    double softness = 0;       ///< How far the speed falls short of the target, for each unit of impulse.
    double impulse = 0;
  };

  struct Stop {
    Constraint constraint;
    double mass = 0;
    double reach = 0;  ///< Turns its rate into the speed of a point.
    double impulse = 0;
  };

  void add_equation(const Constraint& constraint);
  void add_stop(const Constraint& constraint);
  [[nodiscard]] double coupling(const Constraint& a, const Constraint& b) const;
  [[nodiscard]] double freedom_scale(const Constraint& constraint) const;
  void push(const Constraint& constraint, double impulse, std::span<Twist> twists) const;
  void give(const Constraint& constraint, double impulse, std::span<Twist> twists) const;

  /// Gives the impulses that change each equation's speed by `shortfall(equation)`, and leaves them in `values_`.
  void make_up(std::span<Twist> twists, const auto& shortfall) const;

  std::span<const Body> bodies_;
  double dt_;
  std::vector<std::uint32_t> members_;
  std::vector<Equation> equations_;
  std::vector<Stop> stops_;
  mutable std::vector<double> values_;
};

/// All of a scene's linkages.
class Linkages {
 public:
  Linkages() = default;
  Linkages(std::span<const Body> bodies, std::span<const Constraint> constraints, double dt);

  [[nodiscard]] std::span<Linkage> all() { return linkages_; }
  [[nodiscard]] std::span<const Linkage> all() const { return linkages_; }

  /// Null for a solid that is in none.
  [[nodiscard]] const Linkage* of(std::uint32_t solid) const {
    return solid < numbers_.size() && numbers_[solid] > 0 ? &linkages_[numbers_[solid] - 1] : nullptr;
  }

 private:
  std::vector<Linkage> linkages_;
  std::vector<std::size_t> numbers_;  ///< For each solid, counted from 1.
};

std::vector<Twist> twists_of(std::span<const Body> bodies, Twist Body::*which);

}  // namespace octosph::bodies
