#include "sph/moving_solids.h"

#include <algorithm>

#include "geometry/wall_poses.h"

namespace octosph {
namespace {

Vec3 widened(float3 v) { return {v.x, v.y, v.z}; }
float3 rounded(Vec3 v) { return {float(v.x), float(v.y), float(v.z)}; }

}  // namespace

Twist twist_of(const Mover& mover) { return {widened(mover.velocity), widened(mover.spin)}; }

Twist load_of(const Mover& mover) { return {widened(mover.force), widened(mover.torque)}; }

Mobility mobility_of(const Mover& mover) {
  const float3 on = mover.turning_diagonal;
  const float3 off = mover.turning_off;
  return {widened(mover.mobility), {Vec3{on.x, off.x, off.z}, Vec3{off.x, on.y, off.y}, Vec3{off.z, off.y, on.z}}};
}

void set_twist(Mover& mover, const Twist& twist) {
  mover.velocity = rounded(twist.linear);
  mover.spin = rounded(twist.angular);
}

MovingSolids::MovingSolids(Workspace& work, const Units& units, std::span<const uint4> walls, std::span<Body> bodies,
                           std::span<Body> pistons)
    : work_(work), units_(units), bodies_(bodies), pistons_(pistons), on_host_(walls[0].x) {
  head_.assign(walls.begin(), walls.begin() + std::ptrdiff_t(wall_head_size(on_host_.size())));
  for (uint solid = 0; solid < on_host_.size(); ++solid) {
    anchors_.push_back(units.coordinates.metres(solid_anchor(head_.data(), solid)));
    poses_.push_back({anchors_.back()});
  }
  work.solids.assign(walls);
  movers_.assign(on_host_);
  for_each_moving([&](uint solid, const Body& body) { poses_[solid] = anchor_pose(solid, body); });
  show_moves(1);
}

template <class Visit>
void MovingSolids::for_each_moving(const Visit& visit) {
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (bodies_[solid].kind != Body::Kind::fixed) visit(solid, bodies_[solid]);
  }
  auto solid = uint(on_host_.size() - pistons_.size());
  for (Body& piston : pistons_) visit(solid++, piston);
}

bool MovingSolids::any_free() const { return std::ranges::count(bodies_, Body::Kind::free, &Body::kind) > 0; }

double MovingSolids::compliance() const {
  double most = 0;
  for (const Body& body : bodies_) most = std::max(most, body.compliance);
  return most * units_.mass() / std::pow(units_.spacing(), 2);
}

Pose MovingSolids::anchor_pose(uint solid, const Body& body) const {
  return {body.pose.position + body.pose.orientation * (anchors_[solid] - body.center), body.pose.orientation};
}

Twist MovingSolids::anchor_twist(uint solid, const Body& body, const Twist& twist) const {
  return {twist.linear + cross(twist.angular, anchor_pose(solid, body).position - body.pose.position), twist.angular};
}

void MovingSolids::show_moves(double seconds) {
  for_each_moving([&](uint solid, const Body& body) {
    const Pose from = std::exchange(poses_[solid], anchor_pose(solid, body));
    const Twist mean{(poses_[solid].position - from.position) / seconds,
                     spin_for_turn(poses_[solid].orientation * inverse(from.orientation), seconds)};
    move_wall(head_, solid, units_.coordinates, poses_[solid], mean.linear, mean.angular);
  });
  upload_head(seconds);
}

void MovingSolids::show_twists() {
  for_each_moving([&](uint solid, const Body& body) {
    poses_[solid] = anchor_pose(solid, body);
    const Twist twist = anchor_twist(solid, body, body.twist);
    move_wall(head_, solid, units_.coordinates, poses_[solid], twist.linear, twist.angular);
  });
  upload_head(0);
}

void MovingSolids::upload_head(double seconds) {
  Step& timing = work_.timing;
  timing.wall_speed = 0;
  for_each_moving([&](uint solid, const Body& /*body*/) {
    timing.solids_move = 1;
    timing.wall_speed = max(timing.wall_speed, wall_speed(head_, solid));
  });
  if (timing.solids_move == 0) return;
  index_walls(head_, work_.space, seconds);
  work_.solids.assign(head_);
}

void MovingSolids::upload(Twist Body::*which) {
  const double spacing = units_.spacing();
  const double inertia = units_.mass() * spacing * spacing;
  for_each_moving([&](uint solid, const Body& body) {
    Mover& mover = on_host_[solid] = {};
    const Twist twist = anchor_twist(solid, body, body.*which);
    set_twist(mover, {twist.linear / spacing, twist.angular});
    if (body.kind != Body::Kind::free) return;
    const auto& [x, y, z] = body.mobility.angular;
    mover.compliance = float(body.compliance * units_.mass() / (spacing * spacing));
    mover.mobility = rounded(units_.mass() * body.mobility.linear);
    mover.turning_diagonal = rounded(inertia * Vec3{x.x, y.y, z.z});
    mover.turning_off = rounded(inertia * Vec3{x.y, y.z, z.x});
  });
  movers_.assign(on_host_);
}

// Only the change is taken, so a body that no liquid touches keeps its double precision.
void MovingSolids::download(Twist Body::*which, double share) {
  if (work_.timing.touches == 0 || !any_free()) return;
  std::vector<Mover> now = movers_.read(on_host_.size());
  for (std::size_t solid = 0; solid < bodies_.size(); ++solid) {
    const Twist change = share * (twist_of(now[solid]) - twist_of(on_host_[solid]));
    bodies_[solid].*which = bodies_[solid].*which + Twist{units_.spacing() * change.linear, change.angular};
  }
  on_host_ = std::move(now);
}

}  // namespace octosph
