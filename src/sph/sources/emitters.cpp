#include "sph/sources/emitters.h"

#include <algorithm>
#include <cmath>

#include "bodies/nozzle_mount.h"
#include "scene/moving_parts.h"
#include "scene/nozzle.h"
#include "sph/pressure/shift.h"

namespace octosph::sph {
namespace {

// In spacings. Flat layers would part as a jet is stretched.
constexpr float LAYER_ROUGHNESS = 0.3f;

// The piston gains its lead at this share of its speed, which the liquid does not feel as a speed.
constexpr double LEAD_BY_TRAVEL = 0.125;

Vec3 along(const Nozzle& nozzle) { return scene::nozzle_axes(nozzle.emitter)[2]; }

// The piston's way so far. It leads by half a layer, so that the count is rounded and not cut off.
double way_at(const Nozzle& nozzle, double time) {
  const double travel = scene::nozzle_travel(nozzle.emitter, time);
  return travel + std::min(travel * LEAD_BY_TRAVEL, nozzle.pitch / 2);
}

double layers_at(const Nozzle& nozzle, double time) { return std::floor(way_at(nozzle, time) / nozzle.pitch); }

// How far the piston stands out. After the end it is out of the way of another emitter in the same place.
double stroke_at(const Nozzle& nozzle, double time) {
  if (time >= nozzle.emitter.end.value_or(HUGE_VAL)) return 0;
  return way_at(nozzle, time) - layers_at(nozzle, time) * nozzle.pitch;
}

// It grows with the piston's way since the flow last stood still, so that it strikes no body faster than that.
double clearance_at(const Nozzle& nozzle, double time, double spacing) {
  if (scene::nozzle_speed(nozzle.emitter, time) == 0) return stroke_at(nozzle, time);
  double still = nozzle.emitter.start;
  for (const SpeedAt& corner : nozzle.emitter.speed) {
    if (corner.speed == 0 && corner.time <= time) still = std::max(still, corner.time);
  }
  return std::min(stroke_at(nozzle, still) + way_at(nozzle, time) - way_at(nozzle, still), nozzle.pitch + spacing);
}

double last_moment(const Nozzle& nozzle) {
  return std::nextafter(nozzle.emitter.end.value_or(HUGE_VAL), nozzle.emitter.start);
}

// A step in which the flow ends is not shown the end, which would hold the jet back.
double mean_speed(const Nozzle& nozzle, double now, double dt) {
  if (now < last_moment(nozzle)) dt = std::min(dt, last_moment(nozzle) - now + 1e-9 * dt);
  return (scene::nozzle_travel(nozzle.emitter, now + dt) - scene::nozzle_travel(nozzle.emitter, now)) / dt;
}

}  // namespace

Emitters::Emitters(std::vector<Nozzle> nozzles, const Units& units) : nozzles_(std::move(nozzles)), units_(units) {
  for (std::size_t part = 0; part < 2 * nozzles_.size(); ++part) {
    const Vec3 center = nozzles_[part % nozzles_.size()].emitter.center;
    parts_.push_back({.kind = bodies::Body::Kind::driven, .center = center, .pose = {center}});
  }
  unmoved_ = parts_;
}

HostColumns Emitters::due_in(double now, double end, const Particles& present, const PressuresAt& pressures_at) {
  const Coordinates& coordinates = units_.coordinates;
  HostColumns particles = present.none_waiting();
  carried_.clear();
  for (std::size_t index = 0; index < nozzles_.size(); ++index) {
    const Nozzle& nozzle = nozzles_[index];
    const double before = layers_at(nozzle, now);
    const double due = layers_at(nozzle, end) - before;
    if (due == 0) continue;
    uint next_id = present.next_id(particles, due * double(nozzle.layer.size()));
    const Vec3 direction = along(nozzle);
    const bool moves = scene::can_move(nozzle.emitter);
    std::vector<Position> ahead;
    const Vec3 lead = (stroke_at(nozzle, now) + nozzle.pitch / 2) * direction;
    for (const Vec3& point : nozzle.layer)
      ahead.push_back(coordinates.position(moves ? parts_[index].placed(point + lead) : point + lead));
    const std::vector<float> pressures = pressures_at(ahead);
    const double speed =
        scene::nozzle_speed(nozzle.emitter, std::clamp((now + end) / 2, nozzle.emitter.start, last_moment(nozzle)));
    const float3 velocity = coordinates.in_spacings(speed * direction);
    for (uint layer = 0; layer < uint(due); ++layer) {
      const Vec3 offset = (way_at(nozzle, end) - (before + layer + 0.5) * nozzle.pitch) * direction;
      for (std::size_t i = 0; i < nozzle.layer.size(); ++i) {
        const Vec3 point = nozzle.layer[i] + offset;
        const float3 jitter = (LAYER_ROUGHNESS * noise_of(next_id).x) * float3_of(direction);
        if (moves)
          carried_.push_back(
              {particles.front().size(), index, point + units_.spacing() * vec3_of(jitter), speed * direction});
        append_particle(particles, nozzle.kind, moved(present.space, coordinates.position(point), jitter), next_id++,
                        velocity, pressures[i]);
      }
    }
  }
  return particles;
}

void Emitters::carry(HostColumns& particles, Housings housings) const {
  for (const auto& [row, nozzle, point, jet] : carried_) {
    const bodies::Body& housing = housings[nozzle];
    const Vec3 placed = housing.placed(point);
    const Vec3 velocity = housing.pose.orientation * jet + velocity_at(housing.twist, placed - housing.pose.position);
    const Position position = units_.coordinates.position(placed);
    uint4& cell = particles[CELLS.column][row];
    uint4& local = particles[LOCALS.column][row];
    uint4& motion = particles[VELOCITIES.column][row];
    cell = cell_record(position, cell.w);
    local = local_record(position, asfloat(local.w));
    motion = vector_record(units_.coordinates.in_spacings(velocity), motion.w);
  }
}

void Emitters::place_parts(Housings housings) {
  for (std::size_t index = 0; index < nozzles_.size(); ++index) {
    const bodies::Body& own = piston(index);
    bodies::Body& placed = parts_[nozzles_.size() + index] = own;
    if (!scene::can_move(nozzles_[index].emitter)) continue;
    parts_[index] = housings[index];
    bodies::mount_piston(placed, housings[index], own.pose.position - own.center, own.twist.linear, own.trial.linear);
  }
}

void Emitters::push_carriers(const bodies::StepSpan& step, bodies::Bodies& bodies) const {
  for (std::size_t index = 0; index < nozzles_.size(); ++index) {
    const Nozzle& nozzle = nozzles_[index];
    if (!nozzle.carrier) continue;
    bodies::Body& carrier = bodies.all()[*nozzle.carrier];
    const Pose& pose = bodies.housings()[index].pose;
    const double thrust = nozzle.mass_per_meter * std::pow(mean_speed(nozzle, step.start, step.dt), 2);
    const Vec3 impulse = -thrust * step.dt * (pose.orientation * along(nozzle));
    carrier.trial =
        carrier.trial + carrier.mobility * bodies::impulse_at(pose.position - carrier.pose.position, impulse);
  }
}

void Emitters::propose(const bodies::StepSpan& step, Housings housings) {
  for (std::size_t index = 0; index < nozzles_.size(); ++index) {
    piston(index).trial.linear = along(nozzles_[index]) * mean_speed(nozzles_[index], step.start, step.dt);
  }
  place_parts(housings);
}

void Emitters::move(const bodies::StepSpan& step, Housings housings) {
  for (std::size_t index = 0; index < nozzles_.size(); ++index) {
    const Nozzle& nozzle = nozzles_[index];
    bodies::Body& body = piston(index);
    body.pose.position +=
        along(nozzle) * (way_at(nozzle, step.start + step.share * step.dt) - way_at(nozzle, step.start));
    body.twist = twist_at_end(body, step);
  }
  place_parts(housings);
}

void Emitters::show_pistons(const bodies::StepSpan& step, bodies::Bodies& bodies) const {
  for (std::size_t index = 0; index < nozzles_.size(); ++index) {
    const Nozzle& nozzle = nozzles_[index];
    const double now = clearance_at(nozzle, step.start, units_.spacing());
    const double growth = std::max(clearance_at(nozzle, step.start + step.dt, units_.spacing()) - now, 0.0);
    bodies.place_piston(index, now * along(nozzle), growth / step.dt * along(nozzle));
  }
}

bool Emitters::draw_back(double now, Housings housings) {
  bool any = false;
  for (std::size_t index = 0; index < nozzles_.size(); ++index) {
    const Nozzle& nozzle = nozzles_[index];
    const Vec3 position = nozzle.emitter.center + stroke_at(nozzle, now) * along(nozzle);
    any = any || length(position - piston(index).pose.position) > 1e-6 * nozzle.pitch;
    piston(index).pose.position = position;
    if (now >= last_moment(nozzle)) any |= std::exchange(piston(index).twist, {}) != bodies::Twist{};
  }
  place_parts(housings);
  return any;
}

double Emitters::top_speed(double now, double dt) const {
  double speed = 0;
  for (const Nozzle& nozzle : nozzles_) {
    speed = std::max({speed, mean_speed(nozzle, now, dt), scene::nozzle_speed(nozzle.emitter, now),
                      scene::nozzle_speed(nozzle.emitter, now + dt)});
  }
  return speed;
}

void Emitters::serialize(checkpoint::Archive& archive) {
  archive.each("nozzles.pose", unmoved_, &bodies::Body::pose);
  archive.each("nozzles.twist", unmoved_, &bodies::Body::twist);
}

}  // namespace octosph::sph
