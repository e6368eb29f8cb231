// Moves the solids on the host, in SI units, and carries their motion to the device and back.
#pragma once

#include <span>
#include <vector>

#include "bodies/bodies.h"
#include "core/ranks.h"
#include "sph/boundary/boundary_contact.h"
#include "sph/boundary/deforming_walls.h"
#include "sph/sources/emitters.h"

namespace octosph::sph {

using bodies::Body, bodies::Twist;

/// A state's parts, in the solver's units.
Twist twist_of(const BodyState& body);
Twist load_of(const BodyState& body);
bodies::Response response_of(const BodyState& body);
void add_impulse(BodyState& body, const Twist& impulse);
void set_twist(BodyState& body, const Twist& twist);

class MovingSolids {
 public:
  /// `bodies` are the first solids of `walls`, and the emitters' parts the last. They start at rest, in their poses.
  MovingSolids(Device& device, Ranks& ranks, const Units& units, std::span<const uint4> walls, bodies::Bodies bodies,
               Emitters& emitters);

  [[nodiscard]] std::span<const Body> bodies() const { return bodies_; }
  [[nodiscard]] std::span<const Body> housings() const { return mechanics_.housings(); }
  [[nodiscard]] std::span<bodies::DeformingMesh> deforming() { return mechanics_.deforming(); }
  [[nodiscard]] std::span<const bodies::DeformingMesh> deforming() const { return mechanics_.deforming(); }
  [[nodiscard]] const DeformingWalls& deforming_walls() const { return deforming_walls_; }
  [[nodiscard]] bodies::Bodies& mechanics() { return mechanics_; }
  [[nodiscard]] const uint4* walls() const { return walls_.data(); }
  [[nodiscard]] const uint4* head() const { return head_.data(); }  ///< Of the walls, on the host.
  [[nodiscard]] Buffer<BodyState>& states() { return states_; }
  /// The states as they were last uploaded or downloaded.
  [[nodiscard]] std::span<const BodyState> uploaded() const { return on_host_; }
  [[nodiscard]] bool any_moves() const { return any_moves_; }
  [[nodiscard]] bool any_free() const;

  /// In spacings a second: of any point of the walls, of the bodies of one kind, and what the next `dt` may bring.
  [[nodiscard]] float wall_top_speed() const { return top_speed_; }
  [[nodiscard]] double top_speed_of(Body::Kind kind) const;
  [[nodiscard]] double coming_speed(double now, double dt, bool are_wet) const;

  /// As those of `Bodies`.
  [[nodiscard]] double longest_step() const { return mechanics_.longest_step(); }
  [[nodiscard]] double vibration_step(double now, double dt) const { return mechanics_.vibration_step(now, dt); }
  [[nodiscard]] bodies::Paddle* paddle(std::size_t solid) { return mechanics_.paddle(solid); }
  void drive(uint solid, const Pose& pose, double now, double arrival) { mechanics_.drive(solid, pose, now, arrival); }
  void apply_load(uint solid, const Twist& load) { mechanics_.apply_load(solid, load); }
  [[nodiscard]] const bodies::Links* links() const { return mechanics_.links(); }
  void set_gravity(Vec3 gravity) { mechanics_.set_gravity(gravity); }
  void propose(const bodies::StepSpan& span);
  void move(const bodies::StepSpan& span);

  void draw_back_pistons(double now) {
    if (emitters_.draw_back(now, housings())) show_twists();
  }

  /// How far, in spacings, the change from twist to trial twist would take a point of a free body in a step.
  [[nodiscard]] double longest_push(double dt) const;

  /// The greatest of a free body, in the solver's units.
  [[nodiscard]] double compliance() const;

  /// Where the anchor of a solid's walls is now, in metres.
  [[nodiscard]] Vec3 anchor(uint solid) const { return poses_[solid].position; }

  /// Gives the walls their poses and twists.
  void show_twists();

  /// Lets loads, in the solver's units, act on the free bodies' trial twists.
  void push_trials(std::span<const Twist> loads, double seconds);

  /// The forces that are no part of the solve could throw a small, light body back and forth ever faster. So its trial
  /// gains no speed, beyond that of its fall, once it far outruns all the liquid. Both are in the solver's units.
  void restrain_light_bodies(double liquid_speed, double fall);

  /// `Body::twist` or `Body::trial` goes to the body states.
  void upload(Twist Body::*which);

  /// Lets the loads in these states act for `seconds` on the bodies that are jointed to theirs.
  void pass_loads_on(Buffer<BodyState>& states, double seconds);

  /// The change of each state's twist for an impulse on each, as they were last uploaded.
  [[nodiscard]] std::vector<Twist> answers_to(std::span<const Twist> impulses) const;

  /// That of the free bodies takes what their states have gained.
  void download(Twist Body::*which);

  void serialize(checkpoint::Archive& archive);

  /// One for each solid. All ranks get the first's, since other devices may round otherwise.
  [[nodiscard]] std::vector<BodyState> read(const Buffer<BodyState>& states) const;

 private:
  template <class Visit>
  void for_each_moving(const Visit& visit);
  [[nodiscard]] Pose anchor_pose(uint solid, const Body& body) const;
  [[nodiscard]] Twist anchor_twist(uint solid, const Body& body, const Twist& twist) const;
  [[nodiscard]] double compliance_of(const Body& body) const;
  [[nodiscard]] double held_compliance(uint solid) const;
  void upload_couplings();
  void show_moves(double seconds);
  void upload_head();
  void fix_walls_again();
  void write_deformations();
  void soften_release(uint solid, const Twist& solved);

  Device& device_;
  Ranks& ranks_;
  Units units_;
  bodies::Bodies mechanics_;
  Emitters& emitters_;
  std::span<Body> bodies_ = mechanics_.all();
  bool any_moves_ = false;
  float top_speed_ = 0;
  DeformingWalls deforming_walls_;
  std::vector<uint4> head_;        // With the records of the solids that deform.
  bool has_new_shapes_ = false;    // Which are yet to be uploaded.
  std::vector<uint4> first_head_;  // Before any wall moved.
  std::vector<Vec3> anchors_;      // In the scene's poses.
  std::vector<Pose> poses_;        // Of the anchors.
  std::vector<Twist> shown_;       // The anchors' motion, as the walls have it.
  double shown_seconds_ = 0;       // For how long they have had it.
  double proposed_seconds_ = 1;    // The step that the trial twists are for.
  std::vector<bodies::HeldBody> held_;
  std::vector<BodyState> on_host_;
  Buffer<uint4> walls_{device_};
  Buffer<BodyState> states_{device_};
  std::vector<BodyCoupling> couplings_;
  Buffer<BodyCoupling> couplings_on_device_{device_};
  Buffer<uint> first_couplings_{device_};
};

}  // namespace octosph::sph
