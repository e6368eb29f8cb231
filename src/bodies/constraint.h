// What a joint or a mooring line asks of the bodies' twists, in one direction.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <span>

#include "bodies/body.h"

namespace octosph::bodies {

/// Its force falls by `stiffness` for each unit of travel, and by `damping` for each unit of speed.
struct Spring {
  double force = 0;
  double stiffness = 0;
  double damping = 0;
};

/// It keeps a speed, which is linear in the twists of one or two free bodies. With a spring it only pulls toward that
/// speed, and with bounds on its load it is a *stop*, which gives way beyond them.
struct Constraint {
  struct Side {
    std::uint32_t solid = 0;
    Twist row{};  ///< The impulse on the body, for each unit of the constraint's.
  };

  std::array<Side, 2> both_sides{};
  std::size_t side_count = 0;
  double target = 0;
  Spring spring{};
  double least_load = -HUGE_VAL;
  double most_load = HUGE_VAL;
  double redundant = 1e-10;       ///< It is left out if earlier ones leave it no more than this share of its freedom.
  double* load = nullptr;         ///< Gets the force or torque of each step.
  const double* error = nullptr;  ///< By how much the bodies' poses miss it.

  [[nodiscard]] std::span<const Side> sides() const { return {both_sides.data(), side_count}; }
  [[nodiscard]] bool is_soft() const { return spring.stiffness > 0 || spring.damping > 0; }
  [[nodiscard]] bool is_stop() const { return least_load > -HUGE_VAL || most_load < HUGE_VAL; }

  /// A solid that is not free keeps its twist `which`, so that goes into the target.
  void add_side(std::span<const Body> bodies, std::uint32_t solid, Twist Body::*which, const Twist& row) {
    if (bodies[solid].is_free()) {
      both_sides[side_count++] = {solid, row};
    } else {
      target -= dot(row, bodies[solid].*which);
    }
  }

  [[nodiscard]] double speed(std::span<const Twist> twists) const {
    double sum = 0;
    for (const auto& [solid, row] : sides()) sum += dot(row, twists[solid]);
    return sum;
  }
};

}  // namespace octosph::bodies
