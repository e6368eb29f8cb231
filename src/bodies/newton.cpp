#include "bodies/newton.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "bodies/block_cholesky.h"

namespace octosph::bodies {
namespace {

// Times the island's mass. A soft penalty finds which contacts close in few steps, and a stiff one ends in few rounds.
constexpr double FIRST_PENALTY = 30;
constexpr double MOST_PENALTY = 1e4;
constexpr double PENALTY_GROWTH = 10;

constexpr double ROUND_ACCURACY = 0.3;  // A round ends once its imbalance is this share of the contacts' error.

// Unlike a contact that gives way, an error in the friction or in the balance does not build up from step to step.
constexpr double LOOSENESS = 100;      // Times the tolerance.
constexpr double FRICTION_GAIN = 0.1;  // Of the error to beat.

constexpr std::size_t WORK_OF_A_ROW = 4;
constexpr std::size_t FEWEST_NEWTON_STEPS = 30;
constexpr std::size_t MOST_NEWTON_STEPS = 100;
constexpr int MOST_TRIAL_LENGTHS = 30;

Vector6 flattened(const Twist& twist) {
  const auto& [linear, angular] = twist;
  return {linear.x, linear.y, linear.z, angular.x, angular.y, angular.z};
}

std::size_t work_of_a_step(const Island& island, std::size_t products) {
  return WORK_OF_A_ROW * island.rows.size() + products;
}

Vec3 tangential(Vec3 v) { return {v.x, v.y, 0}; }

/// A free body. Its unknowns are scaled so that its mass matrix is the identity, which also takes care of locks.
struct Member {
  Member(std::uint32_t index, const Body& body) : solid(index) {
    for (int axis = 0; axis < 3; ++axis) {
      root[axis][axis] = body.mobility.linear[axis];
      root[3 + axis] = flattened({{}, body.mobility.angular[axis]});
      inverse_mass = std::max(inverse_mass, body.mobility.linear[axis]);
    }
    if (inverse_mass == 0) inverse_mass = trace(body.mobility.angular) * body.radius * body.radius;
    factor_block(root);
  }

  [[nodiscard]] Vector6 scaled(const Twist& impulse) const {
    const Vector6 parts = flattened(impulse);
    Vector6 sum{};
    for (int i = 0; i < 6; ++i) add_scaled(sum, parts[i], root[i]);
    return sum;
  }

  [[nodiscard]] Twist twist_of(const Vector6& v) const {
    return {{inner(root[0], v), inner(root[1], v), inner(root[2], v)},
            {inner(root[3], v), inner(root[4], v), inner(root[5], v)}};
  }

  std::uint32_t solid;
  Block root{};  ///< Times its transpose, it is the mobility.
  double inverse_mass = 0;
  Vector6 momentum{};   ///< What the contacts have given it.
  Vector6 in_island{};  ///< The part of that which the island's twist has.
};

/// How a member's unknowns move a contact along each of its axes.
struct Side {
  std::uint32_t member = 0;
  std::array<Vector6, 3> jacobian{};

  void add_impulse(Vector6& sum, Vec3 impulse) const {
    for (int axis = 0; axis < 3; ++axis) add_scaled(sum, impulse[axis], jacobian[axis]);
  }
};

/// An impulse, and how it falls as the contact's velocity rises, in units of the penalty.
struct Reaction {
  Vec3 impulse{};
  Matrix stiffness{};
};

/// A row in axes of its own, of which z is the normal.
struct Constraint {
  Row* row;
  Matrix axes;
  Vec3 velocity;    ///< Along z, what is to spare.
  Vec3 multiplier;  ///< The impulse of the last round. It also bounds the friction, which keeps each round convex.
  Vec3 expected = multiplier;  ///< The impulse that the last step aimed at.
  Vec3 change{};               ///< Of the velocity, in a whole step.
  Reaction reaction{};
  std::array<Side, 2> both_sides{};
  std::size_t side_count = 0;

  [[nodiscard]] std::span<const Side> sides() const { return {both_sides.data(), side_count}; }
  [[nodiscard]] double most_drag() const { return row->friction * multiplier.z; }

  [[nodiscard]] Vec3 impulse_of(Vec3 unbounded) const {
    Vec3 drag = tangential(unbounded);
    if (squared(drag) > most_drag() * most_drag()) drag = drag * (most_drag() / length(drag));
    return {drag.x, drag.y, std::max(unbounded.z, 0.0)};
  }

  /// A sliding contact has no true stiffness along its way, so a step would overshoot where it ought to stop. As in the
  /// primal-dual method of Chan, Golub and Mulet, it keeps some until the expected drag agrees with the sliding.
  [[nodiscard]] Reaction reaction_to(Vec3 unbounded) const {
    Reaction result{impulse_of(unbounded), diagonal({0, 0, unbounded.z > 0 ? 1.0 : 0.0})};
    if (!(most_drag() > 0)) return result;
    const double drag = length(tangential(unbounded));
    Matrix sliding = diagonal({1, 1, 0});
    if (drag > most_drag()) {
      const Vec3 way = tangential(unbounded) / drag;
      const Vec3 expected_way = tangential(impulse_of(expected)) / most_drag();
      sliding = most_drag() / drag * (sliding - 0.5 * (outer(way, expected_way) + outer(expected_way, way)));
    }
    result.stiffness = result.stiffness + sliding;
    return result;
  }

  /// As if the contact went on pressing or sticking, if it did so. The least error in the velocities would hide that.
  [[nodiscard]] Reaction first_reaction_to(Vec3 unbounded) const {
    if (!(multiplier.z > 0)) return reaction_to(unbounded);
    if (length(tangential(multiplier)) < 0.999 * most_drag()) return {unbounded, diagonal(1)};
    Reaction result = reaction_to(unbounded);
    result.impulse.z = unbounded.z;
    result.stiffness[2].z = 1;
    return result;
  }
};

/// Each round minimizes the kinetic energy of the change plus a penalty on the contacts, and then takes the penalty's
/// impulses for the next multipliers.
class Lagrangian {
 public:
  Lagrangian(const Island& island, std::span<const std::uint32_t> solids, BlockCholesky system)
      : island_(island), system_(std::move(system)), step_(solids.size()) {
    members_.reserve(solids.size());
    for (const std::uint32_t solid : solids) {
      const Member& member = members_.emplace_back(solid, island.bodies[solid]);
      if (member.inverse_mass > 0) penalty_ += FIRST_PENALTY / member.inverse_mass;
    }
    constraints_.reserve(island.rows.size());
    for (Row& row : island.rows) {
      if (!row.is_weighed) island.weigh(row);
      if (row.normal_mass > 0) add_constraint(row, solids);
    }
    for (Member& member : members_) member.in_island = member.momentum;
  }

  NewtonResult solve(std::size_t most_steps, const NewtonLimits& limits) {
    NewtonResult result;
    const double most_penalty = penalty_ * (MOST_PENALTY / FIRST_PENALTY);
    const double loose_tolerance = LOOSENESS * limits.tolerance;
    const double enough_for_friction = std::max(loose_tolerance, FRICTION_GAIN * limits.error_to_beat);
    find_imbalance(&Constraint::first_reaction_to);
    for (std::size_t done = 0; done < most_steps && !result.is_solved; ++done) {
      result.work += work_of_a_step(island_, system_.products());
      find_step();
      take_step(done == 0 ? 1 : best_length());
      const double imbalance = find_imbalance(&Constraint::reaction_to);
      if (!std::isfinite(imbalance)) break;
      const double error = contact_error();
      if (imbalance > std::max(loose_tolerance, ROUND_ACCURACY * error)) continue;

      const double friction_error = end_round();
      if (error <= limits.error_to_beat) {
        give_to_island();
        result.has_improved = true;
        result.is_solved = error <= limits.tolerance && friction_error <= enough_for_friction;
      }
      if (error > limits.tolerance) penalty_ = std::min(PENALTY_GROWTH * penalty_, most_penalty);
      find_imbalance(&Constraint::reaction_to);
    }
    return result;
  }

 private:
  void add_constraint(Row& row, std::span<const std::uint32_t> solids) {
    const Contact& contact = *row.contact;
    const Matrix axes = axes_around(contact.normal);
    Constraint constraint{&row, axes, axes * island_.velocity_of(row) + Vec3{0, 0, row.allowed_approach},
                          axes * row.impulse};
    const auto add_side = [&](std::uint32_t solid, Vec3 lever, double sign) {
      if (!island_.bodies[solid].is_free()) return;
      Side& side = constraint.both_sides[constraint.side_count++];
      side.member = std::uint32_t(std::ranges::lower_bound(solids, solid) - solids.begin());
      Member& member = members_[side.member];
      for (int axis = 0; axis < 3; ++axis) side.jacobian[axis] = member.scaled(impulse_at(lever, sign * axes[axis]));
      side.add_impulse(member.momentum, constraint.multiplier);
    };
    add_side(contact.pair.a, contact.lever_a, -1);
    add_side(contact.pair.b, contact.lever_b, 1);
    constraints_.push_back(constraint);
  }

  /// Leaves in `step_` the impulses that each member has yet to take. Returns the largest, as a speed.
  double find_imbalance(Reaction (Constraint::*reaction_to)(Vec3) const) {
    for (std::size_t index = 0; index < members_.size(); ++index) {
      step_[index] = {};
      add_scaled(step_[index], -1, members_[index].momentum);
    }
    for (Constraint& constraint : constraints_) {
      constraint.reaction = (constraint.*reaction_to)(constraint.multiplier - penalty_ * constraint.velocity);
      if (constraint.reaction.impulse == Vec3{}) continue;
      for (const Side& side : constraint.sides()) side.add_impulse(step_[side.member], constraint.reaction.impulse);
    }
    double sum = 0;
    for (std::size_t index = 0; index < members_.size(); ++index) {
      sum += inner(step_[index], step_[index]) * members_[index].inverse_mass;
    }
    return std::sqrt(sum / double(members_.size()));
  }

  void add_stiffness(const Constraint& constraint) {
    for (const Side& column : constraint.sides()) {
      std::array<Vector6, 3> weighted{};
      for (int axis = 0; axis < 3; ++axis) {
        column.add_impulse(weighted[axis], penalty_ * constraint.reaction.stiffness[axis]);
      }
      for (const Side& row : constraint.sides()) {
        if (!system_.is_kept(row.member, column.member)) continue;
        Block& block = system_.at(row.member, column.member);
        for (int i = 0; i < 6; ++i) {
          for (int axis = 0; axis < 3; ++axis) add_scaled(block[i], row.jacobian[axis][i], weighted[axis]);
        }
      }
    }
  }

  void find_step() {
    system_.set_to_identity();
    for (const Constraint& constraint : constraints_) {
      if (trace(constraint.reaction.stiffness) > 0) add_stiffness(constraint);
    }
    system_.solve(step_);
    for (Constraint& constraint : constraints_) {
      constraint.change = {};
      for (const Side& side : constraint.sides()) {
        for (int axis = 0; axis < 3; ++axis) constraint.change[axis] += inner(side.jacobian[axis], step_[side.member]);
      }
      const auto& [impulse, stiffness] = constraint.reaction;
      constraint.expected = impulse - penalty_ * (stiffness * constraint.change);
    }
  }

  /// The share of the step at which the objective is least, by the Illinois method on its slope.
  [[nodiscard]] double best_length() const {
    double at_start = 0;
    double curvature = 0;
    for (std::size_t index = 0; index < members_.size(); ++index) {
      at_start += inner(members_[index].momentum, step_[index]);
      curvature += inner(step_[index], step_[index]);
    }
    const auto slope_at = [&](double share) {
      double slope = at_start + share * curvature;
      for (const Constraint& c : constraints_) {
        slope -= dot(c.change, c.impulse_of(c.multiplier - penalty_ * (c.velocity + share * c.change)));
      }
      return slope;
    };
    std::array<double, 2> ends{0, 1};
    std::array<double, 2> slopes{slope_at(0), slope_at(1)};
    const double level = -0.01 * slopes[0];
    if (!(level > 0) || slopes[1] <= level) return 1;
    for (int trial = 0, last = -1; trial < MOST_TRIAL_LENGTHS; ++trial) {
      const double share = std::lerp(ends[0], ends[1], slopes[0] / (slopes[0] - slopes[1]));
      const double slope = slope_at(share);
      if (std::abs(slope) <= level) return share;
      const int end = slope > 0 ? 1 : 0;
      ends[end] = share;
      slopes[end] = slope;
      if (std::exchange(last, end) == end) slopes[1 - end] /= 4;
    }
    return ends[1];
  }

  void take_step(double share) {
    for (std::size_t index = 0; index < members_.size(); ++index) {
      add_scaled(members_[index].momentum, share, step_[index]);
    }
    for (Constraint& constraint : constraints_) constraint.velocity += share * constraint.change;
  }

  /// The largest speed at which a contact gives way to the penalty.
  [[nodiscard]] double contact_error() const {
    double largest = 0;
    for (const Constraint& c : constraints_) largest = std::max(largest, squared(c.reaction.impulse - c.multiplier));
    return std::sqrt(largest) / penalty_;
  }

  /// Returns the largest speed by which a contact breaks Coulomb's law, now that its bound has changed.
  double end_round() {
    double error = 0;
    for (Constraint& constraint : constraints_) {
      const Vec3 impulse = constraint.multiplier = constraint.reaction.impulse;
      if (const double mass = constraint.row->sliding_mass; mass > 0) {
        const Vec3 lawful = constraint.impulse_of(impulse - mass * constraint.velocity);
        error = std::max(error, length(tangential(lawful - impulse)) / mass);
      }
    }
    return error;
  }

  void give_to_island() {
    for (Member& member : members_) {
      Vector6 gained = member.momentum;
      add_scaled(gained, -1, std::exchange(member.in_island, member.momentum));
      island_.twists[member.solid] = island_.twists[member.solid] + member.twist_of(gained);
    }
    for (const Constraint& constraint : constraints_) constraint.row->impulse = constraint.multiplier * constraint.axes;
  }

  const Island& island_;
  BlockCholesky system_;
  std::vector<Member> members_;
  std::vector<Constraint> constraints_;
  std::vector<Vector6> step_;
  double penalty_ = 0;
};

}  // namespace

NewtonResult solve_by_newton(const Island& island, const NewtonLimits& limits) {
  const std::size_t work_of_rows = work_of_a_step(island, 0);
  const std::size_t most_per_step = limits.work / FEWEST_NEWTON_STEPS;
  if (work_of_rows >= most_per_step) return {};
  if (std::ranges::any_of(island.rows, [&](const Row& row) { return island.is_linked(row.contact->pair); })) return {};

  const std::vector<std::uint32_t> solids = island.free_bodies();
  const auto member = [&](std::uint32_t solid) {
    return std::uint32_t(std::ranges::lower_bound(solids, solid) - solids.begin());
  };
  std::vector<BlockCholesky::Link> links;
  SolidPair last;
  for (const Row& row : island.rows) {
    const SolidPair pair = row.contact->pair;
    if (std::exchange(last, pair) != pair && island.bodies[pair.b].is_free()) {
      links.emplace_back(member(pair.a), member(pair.b));
    }
  }
  std::optional<BlockCholesky> system = BlockCholesky::plan(solids.size(), links, most_per_step - work_of_rows);
  if (!system) return {.work = most_per_step};
  const std::size_t most_steps = std::min(limits.work / work_of_a_step(island, system->products()), MOST_NEWTON_STEPS);
  return Lagrangian(island, solids, std::move(*system)).solve(most_steps, limits);
}

}  // namespace octosph::bodies
