// Finds the particles' walls, lists their contacts, and gives the solids the reactions.
#pragma once

#include "checkpoint/archive.h"
#include "sph/boundary/moving_solids.h"
#include "sph/boundary/open_faces.h"
#include "sph/boundary/sum_reactions.h"

namespace octosph::sph {

/// The force whose reactions to sum, as SumReactions takes it.
struct ContactForce {
  uint kind = GIVEN_FORCE;
  const Local* pressures = nullptr;
  float3 gravity{};
};

/// Those of one pressure on a solid, as sph/boundary/sum_reactions.h has them.
struct PressureReactions {
  Twist whole;
  Twist covered;
  std::array<Twist, 3> sizes;
};

/// As BoundaryState has them.
struct WallLaws {
  float3 gravity{};
  float damping = 0;
  float adhesion = 0;
  bool has_thin_mesh = false;
  bool is_turbulent = false;
};

class Boundary {
 public:
  /// `measured` names the solids whose `reactions` are wanted.
  Boundary(Particles& particles, MovingSolids& solids, std::span<const uint> measured, const WallLaws& laws);

  /// As `Particles::run`, and it gives the pass the walls and their contacts too. `body_states` are the solids' own,
  /// unless it has others.
  template <class Pass>
  void run(Pass pass, std::optional<uint> indices = {}) const {
    if constexpr (requires { pass.boundary; }) pass.boundary = state();
    if constexpr (requires { pass.solids; }) pass.solids = solids.walls();
    if constexpr (requires { pass.measured; }) pass.measured = measured_.data();
    if constexpr (requires { pass.first_contacts; }) pass.first_contacts = firsts_.data();
    if constexpr (requires { pass.listed; }) pass.listed = listed_.data();
    if constexpr (requires { pass.openings; }) pass.openings = openings_.data();
    if constexpr (requires { pass.open_faces; }) pass.open_faces = open_faces_.data();
    if constexpr (requires { pass.body_states; }) {
      if (pass.body_states == nullptr) pass.body_states = solids.states().data();
    }
    particles_.run(pass, indices);
  }

  /// For a force that acts from further off than the walls' pressure does.
  void set_reach(float gap) { contact_reach_ = gap; }

  void set_grip(float damping, float adhesion) {
    laws_.damping = damping;
    laws_.adhesion = adhesion;
  }

  void set_gravity(float3 gravity) { laws_.gravity = gravity; }

  /// At the particles' new positions. It leaves each contact's collision impulse in `given_forces`.
  void find(const Step& step);

  /// Once the solids have proposed a step, this shows the contacts how those that deform will move in it.
  void foresee_deformations(double dt);

  /// They act from the next `find` on.
  void set_openings(std::span<const OpeningPlane> planes);
  /// One for each particle, or none in a scene without openings.
  [[nodiscard]] std::vector<OpenFace> read_open_faces() const;

  /// `find` leaves its maxima in the reductions, unless it has had to take them. So the next to take them has to tell.
  void note_maxima(const Totals& totals);
  [[nodiscard]] float closing_speed() const { return closing_speed_; }
  /// Whether a thin wall may have liquid on both sides.
  [[nodiscard]] bool parts_liquid() const { return parts_liquid_ || laws_.has_thin_mesh; }
  /// A second `find` on the same lists sees no hidden neighbors, so what the last one saw is kept. Call it after one.
  void serialize(checkpoint::Archive& archive) { archive.optional()("walls.part_liquid", parts_liquid_); }

  /// Sums the reactions into each body's state, and lets them act on the free ones for `seconds`.
  void react(Buffer<BodyState>& states, const ContactForce& force, double seconds) {
    push_states(states, force, seconds, false);
  }

  /// Gives the states the accelerations of that force, in the place of their twists.
  void accelerate(Buffer<BodyState>& states, const ContactForce& force) { push_states(states, force, 1, true); }

  /// The same for the solids' own states, if any is free.
  void push_bodies(const ContactForce& force, double seconds) {
    if (solids.any_free()) react(solids.states(), force, seconds);
  }

  /// The load on each solid, about its anchor, or none if no contact is listed. It is whole for the measured solids.
  std::vector<Twist> reactions(const ContactForce& force) { return reactions(force, 1); }
  std::vector<PressureReactions> pressure_reactions(const Local* pressures, float3 gravity);

  /// The listed contacts, and the force that each puts on its solid.
  [[nodiscard]] std::vector<BoundaryContact> read_contacts() const { return listed_.read(count_); }
  std::vector<Vec3> reactions_of_each(const ContactForce& force);

  /// As `reactions`, for the coupled contacts, in an order that does not depend on what is measured.
  std::vector<Twist> coupled_reactions(const ContactForce& force);

  [[nodiscard]] bool measures(uint solid) const { return is_measured_[solid] != 0; }
  [[nodiscard]] bool measures_any() const { return measures_any_; }

  /// As `MovingSolids::download`, if the liquid touches a free body.
  void download(Twist Body::*which) {
    if (touches_free()) solids.download(which);
  }

  [[nodiscard]] bool touches_free() const { return has_coupled_ && solids.any_free(); }

  [[nodiscard]] BoundaryState state() const;
  /// Of this rank's listed contacts.
  [[nodiscard]] uint count() const { return count_; }
  /// These two are of any rank.
  [[nodiscard]] bool has_contacts() const { return has_contacts_; }
  [[nodiscard]] bool has_coupled_contacts() const { return has_coupled_; }

  /// On the particle, at each listed contact.
  [[nodiscard]] Buffer<Force>& given_forces() { return given_forces_; }

  MovingSolids& solids;
  bool is_viscosity_implicit = false;  ///< Set it before `find`, since the walls' friction differs.

 private:
  void list_contacts(const Collision* collisions);
  /// For each solid in turn, so many kinds from the force's own on.
  std::vector<Twist> reactions(const ContactForce& force, uint kinds);
  void sum_in_lanes(const ContactForce& force, uint kinds, uint bodies, uint lanes);
  std::vector<Twist> add_lanes(const Buffer<Wrench>& sums, uint lanes, uint count);
  void push_states(Buffer<BodyState>& states, const ContactForce& force, double seconds, bool starts_at_rest);

  Particles& particles_;
  WallLaws laws_;
  float dt_ = 0;
  float contact_reach_ = WALL_REACH;
  uint count_ = 0;
  uint coupled_count_ = 0;
  bool has_contacts_ = false;
  bool has_coupled_ = false;
  uint opening_count_ = 0;
  bool measures_any_;
  std::vector<uint> is_measured_;
  float closing_speed_ = 0;
  bool parts_liquid_ = false;
  bool is_sorted_ = false;
  Buffer<uint> measured_{particles_.device};
  Buffer<uint> firsts_{particles_.device};
  Buffer<BoundaryContact> listed_{particles_.device};
  Buffer<Force> given_forces_{particles_.device};
  Buffer<uint4> coming_velocities_{particles_.device};
  Buffer<OpeningPlane> openings_{particles_.device};
  Buffer<OpenFace> open_faces_{particles_.device};
  Buffer<uint> keys_{particles_.device};
  Buffer<uint> order_{particles_.device};
  Buffer<uint> spare_keys_{particles_.device};
  Buffer<uint> spare_order_{particles_.device};
  Buffer<Wrench> partial_sums_{particles_.device};
  Buffer<Wrench> spare_sums_{particles_.device};
};

}  // namespace octosph::sph
