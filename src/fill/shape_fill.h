#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fill/fluid_fill.h"
#include "fill/lattice.h"
#include "fill/shared_lists.h"

namespace octosph::fill {

/// Fills a shape with a lattice, or at random. Making it is quick and allocates no particles.
class ShapeFill : public FluidFill {
 public:
  ShapeFill(const Scene& scene, std::size_t index, SceneShapes& shapes);

  [[nodiscard]] double expected_count() const override;
  [[nodiscard]] bool count_errs_high() const override { return !clips_.empty() && !fluid_.random; }
  Points fill(const NamedObstacles& blockers, std::uint64_t room, std::uint64_t limit, Ranks& ranks) override;
  [[nodiscard]] Box shape_bounds() const override;
  [[nodiscard]] Side side_of(const Box& box) const override;
  [[noreturn]] void refuse_count(double count, std::uint64_t limit) const override;

 private:
  struct Clip {
    Region region;
    std::string name;
  };

  void add_clips(SceneShapes& shapes);
  void add_warnings(SceneShapes& shapes);
  std::vector<Vec3> lattice_points(std::uint64_t room, std::uint64_t limit, const Ranks& ranks);
  void fit_to_ground(std::vector<Vec3>& points, Vec3 first, NamedObstacles& blockers) const;
  std::vector<Vec3> clipped_random_points(const RandomFill& random, Ranks& ranks);
  [[nodiscard]] double unclipped_count() const;
  [[nodiscard]] Side side_of_clips(const geometry::Block& block) const;
  [[nodiscard]] bool has_particle_near(Vec3 point) const;

  Region region_;
  double volume_;
  double count_by_volume_;
  std::vector<Clip> clips_;       ///< Only those that may cut something off.
  std::optional<double> bottom_;  ///< For a lake on ground: the height of the lowest solid.
  Lattice lattice_{};
  SiteRange window_{};  ///< The sites within the bounds of every clip.
  SiteSet sites_;
  KeptItems kept_;  ///< Of `sites_`.
};

}  // namespace octosph::fill
