// Inelastic contact with Coulomb friction, by sequential impulses.
#pragma once

#include <span>
#include <vector>

#include "bodies/contact.h"
#include "bodies/linkage.h"
#include "bodies/matrix.h"

namespace octosph::bodies {

/// What is asked of one contact, and the impulse that it gives for that.
struct Row {
  Contact* contact;
  Vec3 impulse;
  double allowed_approach;
  double friction;

  // Most contacts never close, so these wait until they are needed.
  bool is_weighed = false;
  Vec3 answer_to_normal{};  ///< The change of relative velocity that a unit impulse along the normal gives.
  double normal_mass = 0;   ///< Zero if locks forbid all motion along the normal.
  double sliding_mass = 0;
};

/// Bodies that touch, directly or through other free ones. Each island converges on its own.
struct Island {
  std::span<const Body> bodies;
  std::span<Row> rows;
  std::span<Twist> twists;               ///< One for each solid. After `warm_start`, they include the rows' impulses.
  const Linkages* linkages = nullptr;    ///< Of the whole scene. A body in one passes its impulses on.
  std::span<Linkage* const> stopping{};  ///< Those whose stops are solved with the rows.

  [[nodiscard]] const Linkage* linkage_of(std::uint32_t solid) const {
    return linkages != nullptr ? linkages->of(solid) : nullptr;
  }
  [[nodiscard]] bool is_linked(SolidPair pair) const {
    return linkage_of(pair.a) != nullptr || linkage_of(pair.b) != nullptr;
  }

  [[nodiscard]] Vec3 velocity_of(const Row& row) const {
    return relative_velocity(*row.contact, twists[row.contact->pair.a], twists[row.contact->pair.b]);
  }

  /// Negative if the contact closes faster than it may.
  [[nodiscard]] double spare_speed(const Row& row) const {
    return dot(velocity_of(row), row.contact->normal) + row.allowed_approach;
  }

  /// In order.
  [[nodiscard]] std::vector<std::uint32_t> free_bodies() const;

  void weigh(Row& row) const;

  /// Takes only as much of the rows' impulses as helps, or the impulse of an impact would be given twice.
  void warm_start() const;

  /// Sweeps over the rows. Returns the largest correction of the last sweep, as a speed.
  double relax(std::size_t most_sweeps, double tolerance) const;

 private:
  void apply(const Contact& contact, Vec3 impulse) const;
  [[nodiscard]] Vec3 linked_answer(const Contact& contact, Vec3 impulse) const;
  [[nodiscard]] double excess() const;
  [[nodiscard]] double sweep(bool backwards) const;
};

}  // namespace octosph::bodies
