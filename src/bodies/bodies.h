// The motion of a scene's solids. A step calls `propose`, lets the liquid change the trial twists, calls `move`, and
// lets the liquid change the twists once more.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "bodies/deforming_mesh.h"
#include "bodies/first_liquid.h"
#include "bodies/holding.h"
#include "checkpoint/archive.h"
#include "geometry/triangle_mesh.h"
#include "octosph/scene.h"

namespace octosph::bodies {

class Links;
struct Leg;
class Paddle;

class Bodies {
 public:
  /// `surfaces` has one mesh per solid, in the scene's pose. A driven solid starts with the pose and the twist that its
  /// motion has at time 0. Throws InputError, naming the key, for a bad motion file or a free body with no volume.
  /// Mooring lines take their buoyancy from `liquid`.
  Bodies(const Scene& scene, const std::vector<geometry::TriangleMesh>& surfaces, FirstLiquid liquid = {});
  Bodies(Bodies&&) noexcept;
  Bodies& operator=(Bodies&&) noexcept;
  ~Bodies();

  /// One per solid. The liquid may change `trial` and `twist` of the free ones.
  [[nodiscard]] std::span<Body> all();
  [[nodiscard]] std::span<const Body> all() const;

  /// One per emitter, with its center as theirs. That of an emitter which cannot move is fixed.
  [[nodiscard]] std::span<const Body> housings() const;

  /// Solids are rigid until they have been given these, whose files take long to read.
  void let_deform(std::vector<DeformingMesh> meshes);
  [[nodiscard]] std::span<DeformingMesh> deforming();
  [[nodiscard]] std::span<const DeformingMesh> deforming() const;

  /// How far an emitter's piston stands out, as free bodies meet it, and how it moves in the coming step. Both are in
  /// the scene's pose.
  void place_piston(std::size_t emitter, Vec3 offset, Vec3 velocity);

  /// Each free body that passes through a nozzle because it started in it, with the number of the emitter.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> bodies_in_nozzles() const;

  /// For the steps from the next `propose` on.
  void set_gravity(Vec3 gravity);

  /// The same before the first step. The lines' first tensions follow it too.
  void start_under(Vec3 gravity);

  /// Sets every `trial`. That of a driven solid is its mean over the step. A free body's has gravity, and the forces
  /// of the last step's contacts.
  void propose(const StepSpan& step);

  /// Each solid's `twist` or `trial`, and how it gives way, as far as its contacts and links allow.
  [[nodiscard]] std::vector<HeldBody> held(Twist Body::*which) const;

  /// Makes the twists or the trials keep to the joints and the mooring lines. `move` does so in any case.
  void enforce_links(Twist Body::*which);

  /// Null in a scene with neither.
  [[nodiscard]] const Links* links() const;

  /// From now on a free body bears this force and torque.
  void apply_load(std::size_t solid, const Twist& load);

  /// A free body takes as much of it as its locks allow.
  void set_twist(std::size_t solid, const Twist& twist);

  /// The acceleration that its contacts gave a body in the last step.
  [[nodiscard]] Twist support(std::size_t solid) const;

  /// Takes the step's share of each `trial` into `twist`, resolves the contacts, and moves the solids. It takes
  /// sub-steps while a free body is pinched. Throws InstabilityError, and moves nothing, if one would be crushed.
  void move(const StepSpan& step);

  /// The longest next step that jointed bodies and those near a contact allow, or infinity.
  [[nodiscard]] double longest_step() const;

  /// How much faster than now any point of a driven solid, or of one on a motor, will move within the next `dt`.
  [[nodiscard]] double coming_jolt(double now, double dt) const;

  /// The time of the first keyframe, for a solid that has several.
  [[nodiscard]] std::optional<double> start_of_motion(std::size_t solid) const;

  /// A solid whose motion is a wave rests until it has been given its paddle, which depends on the water.
  void set_paddle(std::size_t solid, Paddle paddle);

  /// Null for any other solid, and for one that has been told to `drive`.
  [[nodiscard]] Paddle* paddle(std::size_t solid);

  /// The longest step that resolves the vibrations of driven solids within the next `dt`, or infinity.
  [[nodiscard]] double vibration_step(double now, double dt) const;

  /// From `now` on the solid is driven: at steady speed and spin to `pose` at `arrival`, where it stays. A step that
  /// ends by then is not shown the stop.
  void drive(std::size_t solid, const Pose& pose, double now, double arrival);

  /// Takes the chosen solids back to how they were at first, and starts their motions and motors again.
  void restart(const std::vector<bool>& chosen, std::span<const Body> first, double now);

  /// The times of a solid's motion, and of the motors that turn it, count from `time`.
  void start_clock(std::size_t solid, double time);

  void serialize(checkpoint::Archive& archive);

 private:
  [[nodiscard]] bool resolve(const StepSpan& step, bool may_be_split, double time);
  void mount_nozzles(const Scene& scene);
  void advance(const StepSpan& step);
  void advance(const StepSpan& step, std::span<const Twist> extras);
  void move_in_substeps(const StepSpan& step);
  void follow(std::size_t solid, const Leg& leg);
  void undo_orders();

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace octosph::bodies
