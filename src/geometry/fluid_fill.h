#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geometry/lattice.h"
#include "geometry/obstacles.h"
#include "geometry/scene_shapes.h"

namespace octosph {

/// An obstacle, and where a particle that it covers is said to lie: "inside solid ...".
struct NamedObstacles {
  std::vector<Obstacle> obstacles;
  std::vector<std::string> places;
};

/// One fluid on its way to particles. Making it is quick and allocates none.
class FluidFill {
 public:
  FluidFill(const Scene& scene, std::size_t index, SceneShapes& shapes);

  /// The particles to expect, before any obstacle takes some. For a clipped fluid it errs high.
  [[nodiscard]] double expected_count() const;

  /// Places the particles, less those that `blockers` cover. `room` is what is left of `limit`.
  std::vector<Vec3> fill(const NamedObstacles& blockers, std::uint64_t room, std::uint64_t limit);

  /// The space that the filled fluid denies to later ones.
  [[nodiscard]] Side side_of(const Box& box) const;

  [[nodiscard]] bool is_clipped() const { return !clips_.empty(); }
  [[nodiscard]] double left_out() const { return left_out_; }
  [[nodiscard]] const std::string& why_empty() const { return why_empty_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  [[noreturn]] void refuse_count(double count, std::uint64_t limit) const;

 private:
  struct Clip {
    Region region;
    std::string name;
  };

  void add_clips(SceneShapes& shapes);
  void add_warnings(SceneShapes& shapes);
  std::vector<Vec3> lattice_points(std::uint64_t room, std::uint64_t limit);
  std::vector<Vec3> clipped_random_points(const RandomFill& random);
  [[nodiscard]] std::vector<const Region*> own_regions() const;
  [[nodiscard]] double unclipped_count() const;
  [[nodiscard]] Side side_of_clips(const Block& block) const;
  [[nodiscard]] bool has_particle_near(Vec3 point) const;

  const Scene& scene_;
  const Fluid& fluid_;
  std::string key_;
  Region region_;
  double volume_;
  double count_by_volume_;
  std::vector<Clip> clips_;  ///< Only those that may cut something off.
  Lattice lattice_{};
  SiteRange window_{};  ///< The sites within the bounds of every clip.
  SiteSet sites_;
  std::vector<bool> kept_;  ///< For each of `sites_`.
  double left_out_ = 0;
  std::string why_empty_;
  std::vector<std::string> warnings_;
};

}  // namespace octosph
