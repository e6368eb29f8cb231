// A mooring line in the world. It is quasi-static: at each moment it hangs as it would at rest.
#pragma once

#include <span>
#include <vector>

#include "bodies/catenary.h"
#include "bodies/constraint.h"
#include "bodies/first_liquid.h"
#include "bodies/matrix.h"
#include "geometry/triangle_mesh.h"
#include "octosph/scene.h"

namespace octosph::bodies {

class MooringLine {
 public:
  /// `surfaces` are in the scene's poses, and `center` is that of the line's solid. Without the liquid, all of the line
  /// has its weight in air. Throws InputError for a line that would float.
  MooringLine(const Scene& scene, std::size_t index, std::span<const geometry::TriangleMesh> surfaces, Vec3 center,
              FirstLiquid liquid = {});

  /// Finds the first tension. Throws InputError if the line is too short for where its solid starts.
  void start(const Scene& scene, std::size_t index, const Body& body);

  /// Its weight follows the part along the scene's gravity. It has no inertia for a sideways part to act on.
  void set_gravity(Vec3 gravity);

  /// That of the line at rest, where the body now is.
  [[nodiscard]] double standing_tension(const Body& body) const;

  [[nodiscard]] std::uint32_t solid() const { return solid_; }

  /// From the solid's center to the fairlead.
  [[nodiscard]] Vec3 lever(const Pose& pose) const { return pose.orientation * lever_; }

  /// Finds springs that pull as the line does near where the body's twist will take the fairlead.
  void aim(const Body& body, double dt);

  /// Does so for its trial instead, if the line would snap taut there. Returns whether it would.
  bool aim_again(const Body& body, double dt);

  /// Those springs. They refer to this line.
  void add_constraints(std::span<const Body> bodies, std::vector<Constraint>& constraints);

  /// Call it once the solid has moved.
  void end_step(const Body& body, double dt);

  /// Points along the line, from the anchor to the fairlead.
  [[nodiscard]] std::vector<Vec3> shape(const Pose& pose) const;

  /// What it carries from one step to the next.
  struct State {
    double tension = 0;  ///< At the fairlead, if that is on a free body.
    double reach = 0;    ///< Of a stiff line that bears a load: how far from the anchor its springs held the fairlead.
  };
  State state;

 private:
  /// Its force and its stiffness, along three axes in which they do not mix. The last is the stiffest.
  struct Pull {
    Matrix axes{};
    Vec3 forces{};
    Vec3 stiffnesses{};
  };

  struct Aim {
    Vec3 arm{};
    Vec3 offset{};  ///< From the anchor to where the line pulls so.
    Vec3 travel{};  ///< What takes the fairlead there.
    Pull pull{};
    bool is_stiff = false;
  };

  [[nodiscard]] static bool is_stiff(double stiffness, const Body& body, double dt);
  [[nodiscard]] Aim aim_with(const Body& body, const Twist& twist, double dt) const;
  [[nodiscard]] Pull pull_at(Vec3 fairlead) const;
  [[nodiscard]] Vec3 way_across(Vec3 offset) const;
  [[nodiscard]] Catenary catenary_to(Vec3 offset) const;

  std::uint32_t solid_;
  Vec3 lever_;
  Vec3 anchor_;
  Vec3 up_;              ///< Against the scene's gravity.
  double dry_mass_ = 0;  ///< Of a meter.
  double wet_mass_ = 0;  ///< Less what it displaces.
  Cable cable_;
  Aim aim_;
  Vec3 loads_{};  ///< Along its axes, in the step.
};

}  // namespace octosph::bodies
