#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/bounds.h"
#include "core/ranks.h"
#include "fill/obstacles.h"
#include "fill/scene_shapes.h"

namespace octosph::fill {

/// Particles of two fluids start no nearer than this many spacings.
inline constexpr double least_gap = 0.7;

/// An obstacle, and where a particle that it covers is said to lie: "inside solid ...".
struct NamedObstacles {
  std::vector<Obstacle> obstacles;
  std::vector<std::string> places;
  std::vector<Obstacle> grounds{};  ///< Those of the obstacles that are the space under ground.
};

/// One fluid on its way to particles.
class FluidFill {
 public:
  virtual ~FluidFill() = default;

  /// The particles to expect, before any obstacle takes some.
  [[nodiscard]] virtual double expected_count() const = 0;
  [[nodiscard]] virtual bool count_errs_high() const { return false; }

  /// Places the particles, less those that `blockers` cover, and returns this rank's even stretch of them. `room` is
  /// what is left of `limit`. Call it once, on every rank.
  virtual Points fill(const NamedObstacles& blockers, std::uint64_t room, std::uint64_t limit, Ranks& ranks) = 0;

  /// Around the shape, as far as it is not clipped. It is empty for points, which have no shape.
  [[nodiscard]] virtual Box shape_bounds() const { return empty_bounds(); }

  /// The space that the filled fluid denies to later ones. Until it is filled, that is its clipped shape.
  [[nodiscard]] virtual Side side_of(const Box& box) const = 0;

  /// Throws the InputError for bringing the scene to `count` particles.
  virtual void refuse_count(double count, std::uint64_t limit) const = 0;

  [[nodiscard]] double left_out() const { return left_out_; }
  [[nodiscard]] const std::string& why_empty() const { return why_empty_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

 protected:
  FluidFill(const Scene& scene, std::size_t index);

  /// The inside of the solid that the fluid's `inside` names.
  [[nodiscard]] Region container(SceneShapes& shapes) const;

  /// The scene's bounds, the fluid's level and each period, by name. A period is `everywhere` on its other axes. Its
  /// two ends are one place, so it is lowered by `shift` spacings to keep a layer that lies on the lower.
  [[nodiscard]] std::vector<std::pair<Box, std::string>> limits(const Box& everywhere, double shift) const;

  /// Removes the points that `blockers` cover, and counts those of all `ranks`. Returns which of its own it kept.
  std::vector<bool> leave_out(std::vector<Vec3>& points, const NamedObstacles& blockers, Ranks& ranks);

  static std::string too_many(double count, std::uint64_t limit);

  const Scene& scene_;
  const Fluid& fluid_;
  std::string key_;
  double left_out_ = 0;
  std::string why_empty_;
  std::vector<std::string> warnings_;
};

/// Removes the items that are not `kept`, and keeps the order of the rest.
void keep_only(std::vector<Vec3>& items, const std::vector<bool>& kept);

}  // namespace octosph::fill
