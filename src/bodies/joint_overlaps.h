// Where solids may overlap because of a joint. A contact there would fight it.
#pragma once

#include <set>

#include "bodies/contact.h"
#include "bodies/joint.h"
#include "geometry/triangle_mesh.h"

namespace octosph::bodies {

/// Solids that fixed joints hold together count as one *part*.
class JointOverlaps {
 public:
  JointOverlaps(const Scene& scene, std::span<const geometry::TriangleMesh> surfaces, std::span<const Body> bodies);

  /// Whether the two pass through each other everywhere.
  [[nodiscard]] bool pass(SolidPair pair) const;

  /// From now on they do, if a joint joins them.
  void let_pass_if_joined(SolidPair pair);

  /// Whether a contact is so near a hinge or a ball that the solids have to overlap there to turn.
  [[nodiscard]] bool is_at_joint(const Contact& contact, std::span<const Body> bodies) const;

 private:
  struct Zone {
    Articulation joint;
    bool is_hinge = false;
    double radius = 0;
  };

  [[nodiscard]] SolidPair parts_of(SolidPair pair) const;

  std::vector<std::uint32_t> parts_;
  std::set<SolidPair> joined_;
  std::set<SolidPair> passing_;
  std::vector<Zone> zones_;
};

}  // namespace octosph::bodies
