// A mooring line as pictures and files show it: a chain of rods of one shape.
#pragma once

#include <span>
#include <vector>

#include "bodies/mooring_line.h"

namespace octosph::rendering {

class DrawnLine {
 public:
  static constexpr std::size_t RODS = 32;

  /// `surfaces` and `centers` are the solids', in the scene's poses.
  DrawnLine(const Scene& scene, std::size_t index, std::span<const geometry::TriangleMesh> surfaces,
            std::span<const Vec3> centers);

  /// It lies along z, around the origin.
  [[nodiscard]] const geometry::TriangleMesh& rod() const { return rod_; }

  /// Where the solids' poses put the rods. With none, the solids are where the scene has them.
  [[nodiscard]] std::vector<Pose> rod_poses(std::span<const Pose> poses) const;

  /// All of those rods.
  [[nodiscard]] geometry::TriangleMesh surface(std::span<const Pose> poses) const;

 private:
  Vec3 center_;
  bodies::MooringLine line_;
  geometry::TriangleMesh rod_;
};

}  // namespace octosph::rendering
