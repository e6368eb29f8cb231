#include "bodies/mooring_line.h"

#include <fmt/format.h>

#include <algorithm>

#include "bodies/joint.h"
#include "scene/problem.h"
#include "scene/up.h"

namespace octosph::bodies {
namespace {

// A line may start stretched by this share of its length. Past a tenth of a spacing, it also must not pull with more
// than this many times the weight of its body on Earth.
constexpr double MOST_FIRST_STRAIN = 0.02;
constexpr double HARMLESS_STRETCH = 0.1;
constexpr double MOST_FIRST_ACCELERATION = 100 * 9.81;

// A line is stiff if it would swing its body through an angle with at least this square in a step. It snaps if it
// comes to be this many times stiffer within the step.
constexpr double LEAST_STIFF_SWING = 0.25;
constexpr double SNAP_GAIN = 2;
constexpr double LEAST_SHARE_OF_TENSION = 1e-9;

constexpr double OUT_OF_REACH = 1e3;  // In lengths of the line.
constexpr double GAUGE_RADIUS = 1.5;  // In spacings.
constexpr int POINTS_ON_AN_ARC = 24;

double greatest(Vec3 v) { return std::max({v.x, v.y, v.z}); }

std::string line_key(std::size_t index, std::string_view key) { return fmt::format("moorings.{}.{}", index, key); }

/// The height of a triangle where the vertical through the origin meets it.
std::optional<double> height_over_origin(const geometry::Triangle& corners, Vec3 up) {
  const double area = 2 * dot(geometry::area_vector(corners), up);
  double height = 0;
  for (int corner = 0; corner < 3; ++corner) {
    const double share = dot(cross(corners[(corner + 1) % 3], corners[(corner + 2) % 3]), up) / area;
    if (!(std::isfinite(share) && share > -1e-9)) return std::nullopt;
    height += share * dot(corners[corner], up);
  }
  return height;
}

/// Of the highest fixed surface under the anchor, from there. An anchor may be sunk into it by up to a spacing.
std::optional<double> floor_under(const Scene& scene, std::span<const geometry::TriangleMesh> surfaces, Vec3 anchor,
                                  Vec3 up) {
  std::optional<double> highest;
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    if (scene.solids[solid].is_free() || scene.solids[solid].motion) continue;
    for (const geometry::Face& face : surfaces[solid].triangles) {
      const auto [a, b, c] = geometry::triangle_of(surfaces[solid], face);
      const std::optional<double> height = height_over_origin({a - anchor, b - anchor, c - anchor}, up);
      if (height && *height <= scene.spacing) highest = std::max(highest, height);
    }
  }
  return highest;
}

struct StillWater {
  double level = -HUGE_VAL;  ///< Above the anchor.
  double density = 0;
};

/// That over the anchor, or else the nearest, since a line may reach beyond the liquid that is simulated.
StillWater water_over(const Scene& scene, FirstLiquid liquid, Vec3 anchor, Vec3 up) {
  const auto distance_to = [&](Vec3 particle) { return length(cross(particle - anchor, up)); };
  double nearest = HUGE_VAL;
  for (const std::vector<Vec3>& particles : liquid.fluids) {
    for (const Vec3 particle : particles) nearest = std::min(nearest, distance_to(particle));
  }
  nearest = std::ranges::min(liquid.ranks->gather(nearest));
  StillWater water;
  for (std::size_t fluid = 0; fluid < liquid.fluids.size(); ++fluid) {
    const double density = std::ranges::find(scene.materials, scene.fluids[fluid].material, &Material::name)->density;
    double highest = -HUGE_VAL;
    for (const Vec3 particle : liquid.fluids[fluid]) {
      const double level = dot(particle - anchor, up) + scene.spacing / 2;
      if (level > highest && distance_to(particle) < nearest + GAUGE_RADIUS * scene.spacing) highest = level;
    }
    highest = liquid.ranks->maximum(highest);
    if (highest > water.level) water = {highest, density};
  }
  return water;
}

}  // namespace

MooringLine::MooringLine(const Scene& scene, std::size_t index, std::span<const geometry::TriangleMesh> surfaces,
                         Vec3 center, FirstLiquid liquid)
    : solid_(index_of(scene.solids, scene.moorings[index].solid)),
      lever_(scene.moorings[index].fairlead - center),
      anchor_(scene.moorings[index].anchor),
      up_(unit_or(-scene.gravity, {0, 1, 0})) {
  const Mooring& line = scene.moorings[index];
  if (scene.dimensions == 2) {
    lever_.z = 0;
    anchor_.z = center.z;
  }
  const StillWater water = line.diameter > 0 ? water_over(scene, liquid, anchor_, up_) : StillWater{};
  const double displaced = water.density * std::numbers::pi / 4 * line.diameter * line.diameter;
  if (displaced > 0 && displaced >= line.mass_per_meter) {
    throw scene::scene_error(scene, line_key(index, "diameter"),
                             fmt::format("the line displaces {:.4g} kg/m, so it would float; give it a greater "
                                         "\"mass_per_meter\", or leave out both keys for a line with no weight",
                                         displaced));
  }

  dry_mass_ = scene.slab() * line.mass_per_meter;
  wet_mass_ = scene.slab() * (line.mass_per_meter - displaced);
  const double farthest = OUT_OF_REACH * line.length;
  const scene::Up up = scene::up_of(scene.gravity);
  const bool rises = dot(line.fairlead - anchor_, up_) > 0;
  cable_ = {.length = line.length,
            .stiffness = scene.slab() * line.stiffness,
            .level = std::max(water.level, -farthest),
            .bed = line.seabed ? up.sign * *line.seabed - up.height_of(anchor_)
                               : floor_under(scene, surfaces, anchor_, up_).value_or(rises ? 0 : -farthest)};
  set_gravity(scene.gravity);
}

void MooringLine::set_gravity(Vec3 gravity) {
  const double downward = std::max(-dot(gravity, up_), 0.0);
  cable_.dry_weight = downward * dry_mass_;
  cable_.wet_weight = downward * wet_mass_;
}

double MooringLine::standing_tension(const Body& body) const {
  return length(pull_at(body.pose.position + lever(body.pose)).forces);
}

void MooringLine::start(const Scene& scene, std::size_t index, const Body& body) {
  const Vec3 fairlead = body.pose.position + lever(body.pose);
  const double distance = length(fairlead - anchor_);
  const double stretch = distance - cable_.length;
  const double acceleration = cable_.stiffness * stretch / cable_.length * greatest(body.mobility.linear);
  if (stretch > MOST_FIRST_STRAIN * cable_.length ||
      (stretch > HARMLESS_STRETCH * scene.spacing && acceleration > MOST_FIRST_ACCELERATION)) {
    throw scene::scene_error(
        scene, line_key(index, "length"),
        fmt::format("the line is too short to reach: it is {:.6g} m long, and its fairlead is {:.6g} m from its anchor",
                    cable_.length, distance));
  }
  state.tension = standing_tension(body);
}

Vec3 MooringLine::way_across(Vec3 offset) const {
  return unit_or(cross(up_, unit_or(cross(offset, up_), axes_around(up_)[0])), {});
}

Catenary MooringLine::catenary_to(Vec3 offset) const {
  return {cable_, {length(cross(offset, up_)), dot(offset, up_)}};
}

MooringLine::Pull MooringLine::pull_at(Vec3 fairlead) const {
  const Vec3 offset = fairlead - anchor_;
  if (cable_.dry_weight == 0) {
    const double distance = length(offset);
    const Matrix axes = axes_around(unit_or(offset, up_));
    if (distance <= cable_.length) return {axes};
    const double force = cable_.stiffness * (distance / cable_.length - 1);
    return {axes, {0, 0, -force}, {force / distance, force / distance, cable_.stiffness / cable_.length}};
  }
  const Catenary catenary = catenary_to(offset);
  const Vec3 way = way_across(offset);
  auto [across, mixed, up] = catenary.flexibility();
  // A line that lies all on the bed is lifted by its own weight alone.
  if (up == 0) up = 1 / cable_.wet_weight;
  const double angle = std::atan2(2 * mixed, across - up) / 2;
  const double softest = (across + up) / 2 + std::hypot((across - up) / 2, mixed);
  const double stiffest = std::max(across + up - softest, cable_.length / cable_.stiffness);
  const Vec3 soft_axis = std::cos(angle) * way + std::sin(angle) * up_;
  const Matrix axes{cross(way, up_), soft_axis, cross(cross(way, up_), soft_axis)};
  return {axes,
          axes * -(catenary.tension().across * way + catenary.tension().up * up_),
          {catenary.sideways_stiffness(), 1 / softest, 1 / stiffest}};
}

bool MooringLine::is_stiff(double stiffness, const Body& body, double dt) {
  return stiffness * greatest(body.mobility.linear) * dt * dt > LEAST_STIFF_SWING;
}

MooringLine::Aim MooringLine::aim_with(const Body& body, const Twist& twist, double dt) const {
  const Vec3 arm = lever(body.pose);
  const Vec3 expected = body.pose.position + dt * twist.linear + turn_by(dt * twist.angular) * arm - anchor_;
  // A stiff line that bears a load must not seem slack by a hair.
  const Vec3 offset = length(expected) < state.reach ? state.reach * unit_or(expected, up_) : expected;
  Aim aim{arm, offset, dt * velocity_at(twist, arm) + offset - expected, pull_at(anchor_ + offset)};
  Vec3& stiffnesses = aim.pull.stiffnesses;
  aim.is_stiff = is_stiff(stiffnesses.z, body, dt);
  if (aim.is_stiff) {
    // Across the line, the stiffness comes from the tension, which a slight error of the stretch would inflate.
    const double share = std::clamp(state.tension / length(aim.pull.forces), LEAST_SHARE_OF_TENSION, 1.0);
    stiffnesses = {share * stiffnesses.x, share * stiffnesses.y, stiffnesses.z};
  }
  return aim;
}

void MooringLine::aim(const Body& body, double dt) {
  if (body.is_free()) aim_ = aim_with(body, body.twist, dt);
}

bool MooringLine::aim_again(const Body& body, double dt) {
  if (!body.is_free() || !is_stiff(cable_.stiffness / cable_.length, body, dt)) return false;
  const Aim aim = aim_with(body, body.trial, dt);
  const bool snaps = aim.is_stiff && aim.pull.stiffnesses.z > SNAP_GAIN * aim_.pull.stiffnesses.z;
  if (snaps) aim_ = aim;
  return snaps;
}

void MooringLine::add_constraints(std::span<const Body> bodies, std::vector<Constraint>& constraints) {
  if (!bodies[solid_].is_free()) return;
  const auto& [axes, forces, stiffnesses] = aim_.pull;
  loads_ = {};
  for (int axis = 0; axis < 3; ++axis) {
    const double force = forces[axis] + stiffnesses[axis] * dot(axes[axis], aim_.travel);
    Constraint constraint{.spring = {force, stiffnesses[axis]}, .load = &loads_[axis]};
    constraint.add_side(bodies, solid_, &Body::trial, impulse_at(aim_.arm, axes[axis]));
    if (constraint.is_soft()) constraints.push_back(constraint);
  }
}

void MooringLine::end_step(const Body& body, double dt) {
  if (!body.is_free()) return;
  state = {dot(loads_, aim_.pull.forces) > 0 ? length(loads_) : 0};
  if (!aim_.is_stiff || state.tension == 0) return;
  state.reach = dot(aim_.offset + dt * velocity_at(body.trial, aim_.arm) - aim_.travel, unit_or(aim_.offset, up_));
}

std::vector<Vec3> MooringLine::shape(const Pose& pose) const {
  const Vec3 offset = pose.position + lever(pose) - anchor_;
  if (cable_.dry_weight == 0) return {anchor_, anchor_ + offset};
  std::vector<Vec3> points;
  for (const auto& [across, up] : catenary_to(offset).shape(POINTS_ON_AN_ARC)) {
    points.push_back(anchor_ + across * way_across(offset) + up * up_);
  }
  return points;
}

}  // namespace octosph::bodies
