#include <fmt/format.h>

#include <algorithm>

#include "bodies/waves/paddle.h"
#include "core/bounds.h"
#include "fill/layout.h"
#include "fill/scene_shapes.h"
#include "fill/shared_lists.h"
#include "scene/problem.h"
#include "scene/wave_direction.h"
#include "setup/waves.h"

namespace octosph::setup {
namespace {

// In spacings ahead of the face: the water that is the paddle's, and the middle of its gauge's three rows of points.
constexpr double WATER_AHEAD = 5;
constexpr double GAUGE_AHEAD = 3;

constexpr double SPACINGS_PER_GAUGE_POINT = 4;
constexpr double MOST_POINTS_ACROSS = 12;

// With fewer spacings than these, a wave is lost within a few lengths.
constexpr double LEAST_HEIGHT = 2;
constexpr double LEAST_LENGTH = 40;

constexpr double MOST_DEPTH_ERROR = 0.03;

/// Along the waves, up, and across.
struct PaddleAxes {
  Vec3 along;
  Vec3 up;
  Vec3 across = cross(along, up);

  [[nodiscard]] Vec3 own(Vec3 point) const { return {dot(point, along), dot(point, up), dot(point, across)}; }
  [[nodiscard]] Vec3 in_world(Vec3 point) const { return point.x * along + point.y * up + point.z * across; }
};

/// Boxes and points are in the paddle's axes.
class PaddleFit {
 public:
  PaddleFit(const Scene& scene, std::size_t solid, const Motion& motion, const Wave& wave,
            const geometry::TriangleMesh& surface, const sph::Problem& problem)
      : scene_(scene),
        solid_(solid),
        wave_(wave),
        axes_{scene::level_direction(scene, wave) / length(scene::level_direction(scene, wave)),
              scene::up_of(scene.gravity).direction()} {
    for (const Vec3 vertex : surface.vertices) grow(body_, axes_.own(vertex));
    find_water(problem);
    const double foot = body_.min.y > water_.min.y - scene.spacing ? body_.min.y : water_.min.y;
    hinge_ = motion.pivot ? axes_.own(*motion.pivot) : Vec3{body_.max.x, foot, 0};
    maker_ = {.water = {wave.depth, length(scene.gravity)},
              .draft = foot > water_.min.y + scene.spacing ? std::min(water_.max.y - foot, wave.depth) : wave.depth,
              .lever = wave.paddle == Wave::Paddle::flap ? water_.max.y - hinge_.y : HUGE_VAL,
              .gauge_distance = GAUGE_AHEAD * scene.spacing};
    if (!motion.pivot) maker_.draft = std::min(maker_.draft, maker_.lever);
  }

  [[nodiscard]] bool is_wet() const { return is_wet_; }

  [[nodiscard]] bodies::Paddle paddle() const {
    if (maker_.lever <= maker_.draft / 2) {
      throw scene::scene_error(scene_, fill::solid_key(solid_) + ".motion.pivot",
                               "a flap's hinge must lie under the middle of its wetted face");
    }
    bodies::Paddle paddle(wave_, maker_, {axes_.along, axes_.up, axes_.in_world(hinge_)});
    if (paddle.reach() > maker_.lever) {
      throw scene::scene_error(
          scene_, key() + ".paddle",
          fmt::format(R"(a flap would have to lean by {:.0f} degrees for this wave, and 45 is the most; use "piston")",
                      std::atan(paddle.reach() / maker_.lever) * 360 / scene::FULL_CYCLE));
    }
    return paddle;
  }

  [[nodiscard]] sph::PaddleGauge gauge() const {
    const double width = water_.max.z - water_.min.z;
    const int count = int(std::clamp(width / scene_.spacing / SPACINGS_PER_GAUGE_POINT, 1.0, MOST_POINTS_ACROSS));
    sph::PaddleGauge gauge{.solid = solid_, .depth = water_.max.y - water_.min.y};
    for (int point = 0; point < count; ++point) {
      for (const double row : {-1.0, 0.0, 1.0}) {
        gauge.points.push_back(axes_.in_world({body_.max.x + (GAUGE_AHEAD + row) * scene_.spacing, water_.max.y,
                                               water_.min.z + (point + 0.5) * width / count}));
      }
    }
    return gauge;
  }

  void warn(std::vector<std::string>& warnings) const {
    const auto add = [&](std::string_view part, const std::string& cause) {
      warnings.push_back(scene::scene_warning(scene_, key().append(part), cause));
    };
    const double spacing = scene_.spacing;
    const double depth = water_.max.y - water_.min.y;
    const bool is_solitary = wave_.kind == Wave::Kind::solitary;
    if (!is_wet_) {
      add(".direction", "no liquid starts against this side of the paddle, so it will not absorb waves");
    } else if (std::abs(depth - wave_.depth) > std::max(0.6 * spacing, MOST_DEPTH_ERROR * wave_.depth)) {
      add(".depth", fmt::format("is {} m, but the water at the paddle is {:.3g} m deep, so the waves will not be those "
                                "that were asked for",
                                wave_.depth, depth));
    }
    if (const double crest = wave_.kind == Wave::Kind::regular ? wave_.height / 2 : wave_.height;
        is_wet_ && body_.max.y < water_.max.y + crest) {
      add("", fmt::format("the crests rise {:.3g} m above the still water, and will spill over the paddle", crest));
    }
    if (wave_.height < LEAST_HEIGHT * spacing * (1 - 1e-6)) {
      add(".height", fmt::format("is under {} spacings, which do not resolve the wave; use a spacing of {:.3g} or less",
                                 LEAST_HEIGHT, wave_.height / LEAST_HEIGHT));
    }
    if (is_solitary && wave_.period) add(".period", "is ignored, since a solitary wave has none");
    if (is_solitary || !wave_.period) return;
    if (const double wavelength = maker_.water.wavelength(*wave_.period); wavelength < LEAST_LENGTH * spacing) {
      add(".period", fmt::format("gives a wave {:.3g} m long, which is under {} spacings and soon dies away; use a "
                                 "spacing of {:.3g} or less",
                                 wavelength, LEAST_LENGTH, wavelength / LEAST_LENGTH));
    }
    if (bodies::second_harmonic_excess(wave_, maker_.water) > 1) {
      add(".height", "is past second-order theory for so long a wave, which will change its shape as it travels");
    }
  }

  void warn_of_stroke(double reach, const geometry::TriangleMesh& container, std::vector<std::string>& warnings) const {
    Box walls = empty_bounds();
    for (const Vec3 vertex : container.vertices) grow(walls, axes_.own(vertex));
    const double room = body_.max.x - walls.min.x;
    if (wave_.kind == Wave::Kind::solitary || !overlaps(walls, water_) || room < 0 || room >= reach) return;
    warnings.push_back(scene::scene_warning(
        scene_, key(),
        fmt::format("the paddle draws back by {:.3g} m, but its container ends {:.3g} m behind its face, so the waves "
                    "will be too low; lengthen the container",
                    reach, room)));
  }

 private:
  [[nodiscard]] std::string key() const { return fill::solid_key(solid_) + ".motion.wave"; }

  // Without any, it is taken to come later, and to stand on the paddle's foot.
  void find_water(const sph::Problem& problem) {
    const double spacing = scene_.spacing;
    for (const sph::FirstFluid& fluid : problem.particles.fluids) {
      for (const Vec3 particle : fluid.points) {
        const Vec3 point = axes_.own(particle);
        const bool is_beside = point.z < body_.min.z || point.z > body_.max.z;
        if (is_beside || point.x < body_.max.x || point.x > body_.max.x + WATER_AHEAD * spacing) continue;
        grow(water_, point);
      }
    }
    water_ = fill::bounds_of_all(water_, *problem.ranks);
    is_wet_ = water_.max.y > body_.min.y && water_.min.y < body_.max.y;
    water_ = is_wet_ ? padded(water_, spacing / 2) : Box{body_.min, body_.min + Vec3{0, wave_.depth, 0}};
  }

  const Scene& scene_;
  std::size_t solid_;
  const Wave& wave_;
  PaddleAxes axes_;
  Box body_ = empty_bounds();
  Box water_ = empty_bounds();
  bool is_wet_ = false;
  Vec3 hinge_;
  bodies::Wavemaker maker_;
};

}  // namespace

std::vector<Vec3> add_paddles(const Scene& scene, sph::Problem& problem, std::vector<std::string>& warnings) {
  std::vector<Vec3> sources;
  std::vector<geometry::TriangleMesh> surfaces;
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    const std::optional<Motion>& motion = scene.solids[solid].motion;
    if (!motion || !motion->wave) continue;
    if (surfaces.empty()) surfaces = fill::solid_surfaces(scene);
    const PaddleFit fit(scene, solid, *motion, *motion->wave, surfaces[solid], problem);
    bodies::Paddle paddle = fit.paddle();
    for (std::size_t other = 0; other < scene.solids.size(); ++other) {
      if (other != solid && scene.solids[other].container)
        fit.warn_of_stroke(paddle.reach(), surfaces[other], warnings);
    }
    problem.bodies.set_paddle(solid, std::move(paddle));
    fit.warn(warnings);
    if (!fit.is_wet()) continue;
    sph::PaddleGauge gauge = fit.gauge();
    sources.insert(sources.end(), gauge.points.begin(), gauge.points.end());
    if (motion->wave->absorb) problem.paddle_gauges.push_back(std::move(gauge));
  }
  return sources;
}

}  // namespace octosph::setup
