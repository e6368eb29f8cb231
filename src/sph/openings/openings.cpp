#include "sph/openings/openings.h"

#include <algorithm>
#include <cmath>

#include "sph/openings/cross_opening.h"
#include "sph/particles/sums_of_each.h"

namespace octosph::sph {
namespace {

// New particles start a little inside the gap at which they would leave.
constexpr double ENTERING_GAP = LEAVING_GAP + 0.08;

// The speed is read near the opening, and the depth where the opening takes nothing from the kernel.
constexpr double NEAR_GAP = 0.8;
constexpr double DEEP_GAP = SUPPORT;

// In layers of the flow's area. More would pile up at an outlet that has run dry.
constexpr double MOST_BACKLOG = 3;

SiteReading reading_of(const Sample& close, const Sample& deep, float3 normal) {
  return {.speed = dot(close.velocity, normal),
          .contact = ramp(close.fill, 0.05f, WET_FILL),
          .wetness = ramp(deep.fill, 0.2f, 0.8f)};
}

}  // namespace

Openings::Openings(std::vector<Section> sections, Particles& particles, Boundary& boundary, Gauges& gauges)
    : particles_(particles), boundary_(boundary), gauges_(gauges) {
  for (Section& section : sections) {
    for (std::size_t site = 0; site < section.sites.size(); ++site) {
      for (const double gap : {NEAR_GAP, DEEP_GAP}) sampled_.push_back(position_at(section, site, gap));
    }
    states_.push_back({.section = std::move(section), .first_site = travels_.size()});
    travels_.resize(sampled_.size() / 2, LAYER_DEPTH - ENTERING_GAP);
  }
  show_planes();
}

Position Openings::position_at(const Section& section, std::size_t site, double gap) const {
  const OpeningPlane& plane = section.plane;
  return moved(particles_.space, {plane.cell, plane.fraction}, section.sites[site].offset + float(gap) * plane.normal);
}

// That of the liquid.
double Openings::length_along(float3 direction) const {
  const tree::Extent& extent = particles_.extent();
  return dot(abs(direction), (to_float3(extent.high - extent.low) + 1.0f) * particles_.space.cell_size);
}

void Openings::show_planes() {
  std::vector<OpeningPlane> planes;
  planes.reserve(states_.size());
  for (const State& state : states_) planes.push_back(state.section.plane);
  boundary_.set_openings(planes);
}

void Openings::set_gravity(float3 gravity) {
  for (State& state : states_) sph::set_gravity(state.section, gravity);
}

void Openings::set_liquids(std::span<const Liquid> liquids) {
  for (State& state : states_) {
    const Liquid& liquid = liquids[state.section.kind.material];
    state.section.viscosity = liquid.viscosity * liquid.inverse_mass;
  }
}

void Openings::start() {
  aim(0);
  for (State& state : states_) state.history.usual_speed = state.flow.mean_speed;
  aim(0);
}

void Openings::aim(double time) {
  if (states_.empty()) return;
  samples_ = gauges_.sample(sampled_);
  top_speed_ = 0;
  for (State& state : states_) {
    std::vector<SiteReading> readings;
    for (std::size_t at = state.first_site; readings.size() < state.section.sites.size(); ++at)
      readings.push_back(reading_of(samples_[2 * at], samples_[2 * at + 1], state.section.plane.normal));
    state.flow = flow_through(state.section, time, readings, state.history);
    for (std::size_t site = 0; site < readings.size(); ++site) {
      if (state.flow.shares[site] > 0)
        top_speed_ = std::max({top_speed_, std::abs(state.flow.speeds[site]), std::abs(readings[site].speed)});
    }
  }
  show_planes();
}

void Openings::admit(double seconds, HostColumns& added) {
  for (State& state : states_) {
    const Section& section = state.section;
    const double pitch = 1 / section.site_area;
    for (std::size_t site = 0; site < section.sites.size(); ++site) {
      const std::size_t at = state.first_site + site;
      const double speed = state.flow.speeds[site];
      const double way = speed * state.flow.shares[site] * seconds;
      state.history.backlog -= way * section.site_area;
      double& travel = travels_[at];
      travel += way;
      if (travel < LEAVING_GAP - ENTERING_GAP) travel += pitch * std::ceil(-travel / pitch);
      while (travel >= pitch) {
        travel -= pitch;
        ParticleKind kind = section.kind;
        // Liquid that runs into a dry place has air ahead of it.
        if (samples_[2 * at + 1].fill < WET_FILL) kind.viscosity_and_state &= ~TOUCHES;
        append_particle(added, kind, position_at(section, site, ENTERING_GAP + travel), particles_.next_id(added),
                        float(speed) * section.plane.normal, samples_[2 * at].pressure);
      }
    }
  }
}

void Openings::release(double seconds) {
  const auto launch = [&](std::size_t index, uint slot) {
    const State& state = states_[index];
    boundary_.run(CrossOpening{.opening = state.section.plane,
                               .seconds = float(seconds),
                               .entering_speed = float(state.flow.entering_speed),
                               .evenness = float(state.flow.evenness),
                               .slot = slot},
                  particles_.stored());
  };
  const std::vector<double> removals = sums_of_each(particles_, states_.size(), 1, launch);
  for (std::size_t index = 0; index < states_.size(); ++index) {
    State& state = states_[index];
    const double removed = removals[index];
    particles_.after_removal(removed);
    const double most = MOST_BACKLOG * state.flow.area;
    SectionHistory& history = state.history;
    history.backlog = std::clamp(history.backlog + state.flow.wanted * seconds + removed, -most, most);
    const double crossings = state.flow.wave_speed * seconds / length_along(state.section.plane.normal);
    history.usual_speed = std::lerp(state.flow.mean_speed, history.usual_speed, std::exp(-crossings));
  }
}

void Openings::serialize(checkpoint::Archive& archive) {
  if (states_.empty()) return;
  archive.each("openings.travel", travels_, std::identity{});
  archive.each("openings.history", states_, &State::history);
  archive.each("openings.value", states_, [](State& state) -> float& { return state.section.plane.value; });
  archive.each("openings.slope_x", states_, [](State& state) -> float& { return state.section.plane.slope.x; });
  archive.each("openings.slope_y", states_, [](State& state) -> float& { return state.section.plane.slope.y; });
  archive.each("openings.slope_z", states_, [](State& state) -> float& { return state.section.plane.slope.z; });
  archive("openings.top_speed", top_speed_);
  if (archive.restores()) show_planes();
}

}  // namespace octosph::sph
