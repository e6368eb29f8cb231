#include "sph/boundary/moving_solids.h"

#include <algorithm>
#include <cfloat>

#include "sph/boundary/couple_bodies.h"
#include "walls/wall_poses.h"

namespace octosph::sph {
namespace {

constexpr double MOST_OVER_LIQUID_SPEED = 3;

// A change of load does not take a body off its contacts while it would accelerate no point by more than this share of
// what they give its center.
constexpr double BORNE_CHANGE = 0.5;

void set_response(BodyState& body, const bodies::HeldBody& held, const Units& units) {
  const double mass = units.mass();
  const double spacing = units.spacing();
  const auto& [x, y, z, rx, ry, rz] = held.response.columns;

  body.moving_diagonal = float3_of(mass * Vec3{x.linear.x, y.linear.y, z.linear.z});
  body.moving_off = float3_of(mass * Vec3{x.linear.y, y.linear.z, z.linear.x});
  body.turning_diagonal = float3_of(mass * spacing * spacing * Vec3{rx.angular.x, ry.angular.y, rz.angular.z});
  body.turning_off = float3_of(mass * spacing * spacing * Vec3{rx.angular.y, ry.angular.z, rz.angular.x});
  body.spin_by_x = float3_of(mass * spacing * x.angular);
  body.spin_by_y = float3_of(mass * spacing * y.angular);
  body.spin_by_z = float3_of(mass * spacing * z.angular);
}

Twist in_solver_units(const Twist& row, int index, const Units& units) {
  return units.mass() * (index < 3 ? 1 : units.spacing()) * Twist{row.linear, units.spacing() * row.angular};
}

}  // namespace

Twist twist_of(const BodyState& body) { return {vec3_of(body.velocity), vec3_of(body.spin)}; }

Twist load_of(const BodyState& body) { return {vec3_of(body.force), vec3_of(body.torque)}; }

bodies::Response response_of(const BodyState& body) {
  const auto column = [](float3 on, float3 off, int axis) {
    return std::array{Vec3{on.x, off.x, off.z}, Vec3{off.x, on.y, off.y}, Vec3{off.z, off.y, on.z}}[axis];
  };
  const std::array by{vec3_of(body.spin_by_x), vec3_of(body.spin_by_y), vec3_of(body.spin_by_z)};
  bodies::Response response;
  for (int axis = 0; axis < 3; ++axis) {
    response.columns[axis] = {column(body.moving_diagonal, body.moving_off, axis), by[axis]};
    response.columns[3 + axis] = {{by[0][axis], by[1][axis], by[2][axis]},
                                  column(body.turning_diagonal, body.turning_off, axis)};
  }
  return response;
}

void add_impulse(BodyState& body, const Twist& impulse) {
  body.impulse += float3_of(impulse.linear);
  body.moment += float3_of(impulse.angular);
}

void set_twist(BodyState& body, const Twist& twist) {
  body.velocity = float3_of(twist.linear);
  body.spin = float3_of(twist.angular);
}

MovingSolids::MovingSolids(Device& device, Ranks& ranks, const Units& units, std::span<const uint4> walls,
                           bodies::Bodies bodies, Emitters& emitters)
    : device_(device),
      ranks_(ranks),
      units_(units),
      mechanics_(std::move(bodies)),
      emitters_(emitters),
      deforming_walls_(mechanics_.deforming(), walls, units.coordinates),
      shown_(walls[0].x),
      on_host_(walls[0].x) {
  head_.assign(walls.begin(), walls.begin() + deforming_walls_.end_record());
  write_deformations();
  emitters_.place_parts(housings());
  for (uint solid = 0; solid < on_host_.size(); ++solid) {
    anchors_.push_back(units.coordinates.metres(solid_anchor(head_.data(), solid)));
    poses_.push_back({anchors_.back()});
  }
  first_head_ = head_;
  walls_.assign(walls);
  states_.assign(on_host_);
  for_each_moving([&](uint solid, const Body& body) { poses_[solid] = anchor_pose(solid, body); });
  show_moves(1);
}

template <class Visit>
void MovingSolids::for_each_moving(const Visit& visit) {
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (bodies_[solid].kind != Body::Kind::fixed) visit(solid, bodies_[solid]);
  }
  auto solid = uint(on_host_.size() - emitters_.parts().size());
  for (Body& part : emitters_.parts()) visit(solid++, part);
}

bool MovingSolids::any_free() const { return std::ranges::count(bodies_, Body::Kind::free, &Body::kind) > 0; }

double MovingSolids::compliance() const {
  double most = 0;
  for (const Body& body : bodies_) most = std::max(most, compliance_of(body));
  return most;
}

double MovingSolids::compliance_of(const Body& body) const {
  return body.compliance * units_.mass() / std::pow(units_.spacing(), 2);
}

double MovingSolids::longest_push(double dt) const {
  double most = 0;
  for (const Body& body : bodies_) {
    if (body.is_free()) most = std::max(most, bodies::top_speed(body.trial - body.twist, body.radius));
  }
  return most * dt / units_.spacing();
}

Pose MovingSolids::anchor_pose(uint solid, const Body& body) const {
  return {body.placed(anchors_[solid]), body.pose.orientation};
}

Twist MovingSolids::anchor_twist(uint solid, const Body& body, const Twist& twist) const {
  return {twist.linear + cross(twist.angular, anchor_pose(solid, body).position - body.pose.position), twist.angular};
}

double MovingSolids::top_speed_of(Body::Kind kind) const {
  double fastest = 0;
  for (const Body& body : bodies_) {
    if (body.kind == kind) fastest = std::max(fastest, bodies::top_speed(body.twist, body.radius));
  }
  return fastest / units_.spacing();
}

double MovingSolids::coming_speed(double now, double dt, bool are_wet) const {
  const double rigid = std::max(are_wet ? mechanics_.coming_jolt(now, dt) : 0, emitters_.top_speed(now, dt));
  return std::max(rigid / units_.spacing(), deforming_walls_.coming_speed(now, dt));
}

void MovingSolids::propose(const bodies::StepSpan& span) {
  if (!any_moves_) return;
  proposed_seconds_ = span.dt;
  mechanics_.propose(span);
  emitters_.propose(span, housings());
  emitters_.push_carriers(span, mechanics_);
  emitters_.show_pistons(span, mechanics_);
}

void MovingSolids::move(const bodies::StepSpan& span) {
  if (!any_moves_) return;
  device_.timed("Bodies", [&] { mechanics_.move(span); });
  emitters_.move(span, housings());
  if (deforming_walls_.follow(span.share * span.dt)) write_deformations();
  show_moves(span.share * span.dt);
  upload(&Body::twist);
}

// Gives the walls their new poses, and the motion that took them there in `seconds`.
void MovingSolids::show_moves(double seconds) {
  for_each_moving([&](uint solid, const Body& body) {
    const Pose from = std::exchange(poses_[solid], anchor_pose(solid, body));
    shown_[solid] = {(poses_[solid].position - from.position) / seconds,
                     walls::spin_for_turn(poses_[solid].orientation * inverse(from.orientation), seconds)};
  });
  shown_seconds_ = seconds;
  upload_head();
}

void MovingSolids::show_twists() {
  for_each_moving([&](uint solid, const Body& body) {
    poses_[solid] = anchor_pose(solid, body);
    shown_[solid] = anchor_twist(solid, body, body.twist);
  });
  shown_seconds_ = 0;
  upload_head();
}

void MovingSolids::write_deformations() {
  deforming_walls_.write(head_);
  has_new_shapes_ = true;
}

void MovingSolids::upload_head() {
  top_speed_ = 0;
  for_each_moving([&](uint solid, const Body& /*body*/) {
    walls::move_wall(head_, solid, units_.coordinates, poses_[solid], shown_[solid].linear, shown_[solid].angular);
    any_moves_ = true;
    top_speed_ = max(top_speed_, walls::wall_speed(head_, solid));
  });
  if (!any_moves_) return;
  top_speed_ += deforming_walls_.top_speed();
  for (std::size_t emitter = 0; emitter < housings().size(); ++emitter) {
    const auto piston = uint(on_host_.size() - housings().size() + emitter);
    const bool is_fixed = housings()[emitter].kind == Body::Kind::fixed;
    walls::set_trait(head_, piston, walls::SOLID_PUMPS,
                     is_fixed ? shown_[piston].linear != Vec3{} : emitters_.flows(emitter));
  }
  walls::index_walls(head_, units_.coordinates.space(), shown_seconds_);
  walls_.assign(
      std::span(head_).first(std::exchange(has_new_shapes_, false) ? head_.size() : deforming_walls_.first_record()));
}

void MovingSolids::restrain_light_bodies(double liquid_speed, double fall) {
  for (Body& body : bodies_) {
    if (!body.is_free() || compliance_of(body) <= 1) continue;
    const double most = std::max(bodies::top_speed(body.twist, body.radius) + fall * units_.spacing(),
                                 MOST_OVER_LIQUID_SPEED * liquid_speed * units_.spacing());
    const double speed = bodies::top_speed(body.trial, body.radius);
    if (speed > most) body.trial = most / speed * body.trial;
  }
}

void MovingSolids::push_trials(std::span<const Twist> loads, double seconds) {
  for (std::size_t solid = 0; solid < loads.size(); ++solid) {
    const Twist load{units_.force(loads[solid].linear), units_.spacing() * units_.force(loads[solid].angular)};
    bodies_[solid].trial = bodies_[solid].trial + bodies_[solid].mobility * (seconds * load);
  }
}

void MovingSolids::upload(Twist Body::*which) {
  const double spacing = units_.spacing();
  held_ = mechanics_.held(which);
  for_each_moving([&](uint solid, const Body& body) {
    BodyState& state = on_host_[solid] = {};
    const bool is_free = body.kind == Body::Kind::free;
    const Twist twist = anchor_twist(solid, body, is_free ? held_[solid].twist : body.*which);
    set_twist(state, {twist.linear / spacing, twist.angular});

    state.known_spin = is_free ? float3_of(shown_[solid].angular) : state.spin;
    if (is_free) {
      set_response(state, held_[solid], units_);
      state.compliance = float(held_compliance(solid));
    } else {
      const Twist rate = anchor_twist(solid, body, 1 / proposed_seconds_ * (body.*which - body.twist));
      state.acceleration = float3_of(rate.linear / spacing);
      state.spin_rate = float3_of(rate.angular);
    }
  });
  states_.assign(on_host_);
  if (mechanics_.links() != nullptr) upload_couplings();
}

// Bodies that are jointed may give way together.
double MovingSolids::held_compliance(uint solid) const {
  const auto alone = [&](uint each) { return compliance_of(bodies_[each]) * freedom_of(bodies_[each], held_[each]); };
  double sum = alone(solid);
  for (const bodies::Coupling& coupling : held_[solid].couplings) sum += alone(coupling.other);
  return std::min(sum, compliance_of(bodies_[solid]));
}

void MovingSolids::upload_couplings() {
  couplings_.clear();
  std::vector<uint> firsts;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    firsts.push_back(uint(couplings_.size()));
    for (const auto& [other, response] : held_[solid].couplings) {
      BodyCoupling& coupling = couplings_.emplace_back();
      coupling.solid = solid;
      coupling.other = other;
      for (int index = 0; index < 6; ++index) {
        const Twist row = in_solver_units(response.columns[index], index, units_);
        coupling.rows[index] = {float3_of(row.linear), float3_of(row.angular)};
      }
    }
  }
  if (couplings_.empty()) return;
  firsts.push_back(uint(couplings_.size()));
  first_couplings_.assign(firsts);
  couplings_on_device_.assign(couplings_);
}

void MovingSolids::pass_loads_on(Buffer<BodyState>& states, double seconds) {
  if (couplings_.empty()) return;
  device_.run(CoupleBodies{.seconds = float(seconds),
                           .firsts = first_couplings_.data(),
                           .couplings = couplings_on_device_.data(),
                           .body_states = states.data()},
              uint(bodies_.size()));
}

std::vector<Twist> MovingSolids::answers_to(std::span<const Twist> impulses) const {
  std::vector<Twist> answers(impulses.size());
  for (std::size_t solid = 0; solid < impulses.size(); ++solid)
    answers[solid] = response_of(on_host_[solid]) * impulses[solid];
  for (const BodyCoupling& coupling : couplings_) {
    bodies::Response response;
    for (int index = 0; index < 6; ++index) {
      response.columns[index] = {vec3_of(coupling.rows[index].force), vec3_of(coupling.rows[index].torque)};
    }
    answers[coupling.solid] = answers[coupling.solid] + response * impulses[coupling.other];
  }
  return answers;
}

std::vector<BodyState> MovingSolids::read(const Buffer<BodyState>& states) const {
  std::vector<BodyState> found = states.read(states.capacity());
  ranks_.broadcast(std::span(found));
  return found;
}

// A body gets what the body states gained, and what its contacts and links kept from them, which they then have to bear
// again. Only changes are taken, so a body that no liquid contacts keeps its double precision.
void MovingSolids::download(Twist Body::*which) {
  const double spacing = units_.spacing();
  std::vector<BodyState> now = read(states_);
  const auto impulse_on = [&](std::size_t solid) {
    return units_.mass() * spacing *
           Twist{vec3_of(now[solid].impulse - on_host_[solid].impulse),
                 spacing * vec3_of(now[solid].moment - on_host_[solid].moment)};
  };
  std::vector<Twist> solved(bodies_.size());
  for (std::size_t solid = 0; solid < bodies_.size(); ++solid) {
    Body& body = bodies_[solid];
    const Twist gained = twist_of(now[solid]) - twist_of(on_host_[solid]);
    Twist kept = body.mobility * impulse_on(solid) - held_[solid].response * impulse_on(solid);
    for (const auto& [other, response] : held_[solid].couplings) kept = kept - response * impulse_on(other);
    const Twist change{spacing * gained.linear, gained.angular};
    body.*which = body.*which + change + kept;
    solved[solid] = held_[solid].twist + change;
  }
  mechanics_.enforce_links(which);
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (which == &Body::trial && bodies_[solid].is_free()) soften_release(solid, solved[solid]);
  }
  on_host_ = std::move(now);
}

// The solve took the body for held by its contacts. A load that they cannot bear would throw it as if no liquid were in
// its way. So a sudden change of load counts only as much as it would for a body that has to move that liquid too.
void MovingSolids::soften_release(uint solid, const Twist& solved) {
  Body& body = bodies_[solid];
  const Twist excess = body.trial - solved;
  const double sudden = bodies::top_speed(excess, body.radius);
  const double borne = BORNE_CHANGE * proposed_seconds_ * length(mechanics_.support(solid).linear);
  const double allowed = std::max(sudden / std::max(compliance_of(body), 1.0), borne);
  if (allowed < sudden) body.trial = solved + (allowed / sudden) * excess;
}

// For a solid that is fixed once more, after it was driven. `upload_head` then moves the others.
void MovingSolids::fix_walls_again() {
  head_ = first_head_;
  walls_.assign(head_);
  any_moves_ = false;
  std::ranges::fill(on_host_, BodyState{});
}

void MovingSolids::serialize(checkpoint::Archive& archive) {
  mechanics_.serialize(archive);
  emitters_.serialize(archive);
  deforming_walls_.serialize(archive);
  archive.each("walls.pose", poses_, std::identity{});
  archive.each("walls.twist", shown_, std::identity{});
  archive("walls.seconds", shown_seconds_);
  if (!archive.restores()) return;
  // The walls take them as floats, and square them.
  constexpr double MOST = 1e18;
  for (const Twist& twist : shown_) {
    archive.require(length(twist.linear) / units_.spacing() + length(twist.angular) < MOST, "walls.twist");
  }
  archive.require(shown_seconds_ >= 0 && shown_seconds_ < MOST, "walls.seconds");
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    const bool has_moved = (walls::solid_traits(head_.data(), solid) & walls::SOLID_MOVES) != 0;
    if (has_moved && bodies_[solid].kind == Body::Kind::fixed) fix_walls_again();
  }
  emitters_.place_parts(housings());
  write_deformations();
  upload_head();
}

}  // namespace octosph::sph
