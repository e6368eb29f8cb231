#include "sph/probes/load_meter.h"

#include <algorithm>
#include <cmath>

namespace octosph::sph {
namespace {

// A solid gets points on its surface if it needs no more than there are particles, or than this.
constexpr std::uint64_t FEW_POINTS = 4000;

// A load from such points is far surer than one from contacts, so it takes this much less of the correction, and
// changes by no more than this share.
constexpr double INTEGRATED_WEIGHT = 0.01;
constexpr double MOST_INTEGRATED_CHANGE = 0.05;

Twist limited_by(const Twist& change, Vec3 load) {
  const auto share_along = [&](int axis) {
    const double most = MOST_INTEGRATED_CHANGE * std::abs(load[axis]);
    return std::abs(change.linear[axis]) > most ? most / std::abs(change.linear[axis]) : 1;
  };
  const Vec3 force{share_along(0) * change.linear.x, share_along(1) * change.linear.y,
                   share_along(2) * change.linear.z};
  return {force, length(force) / (length(change.linear) + 1e-30) * change.angular};
}

Load operator+(const Load& a, const Load& b) {
  return {a.force + b.force, a.torque + b.torque, a.fixed_torque + b.fixed_torque};
}
Load operator*(double s, const Load& a) { return {s * a.force, s * a.torque, s * a.fixed_torque}; }

// A container's load follows from the balance of momentum.
std::vector<uint> solids_to_integrate(const Problem& problem, std::span<const Body> bodies) {
  std::vector<uint> solids = problem.measured_solids;
  std::erase_if(
      solids, [&](uint solid) { return bodies[solid].is_free() || std::ranges::count(problem.containers, solid) > 0; });
  return solids;
}

}  // namespace

LoadMeter::LoadMeter(const Problem& problem, const Units& units, Particles& particles, Boundary& boundary)
    : units_(units),
      boundary_(boundary),
      surfaces_(particles, boundary, solids_to_integrate(problem, bodies_), problem.surface_points,
                std::max(FEW_POINTS, particles.total())),
      stresses_(problem, units, particles, boundary, surfaces_) {}

void LoadMeter::begin_step() {
  std::ranges::fill(impulses_, Load{});
  stresses_.begin_step();
}

void LoadMeter::add_viscosity(std::span<const Twist> loads, double seconds) {
  add(loads, seconds);
  if (!loads.empty()) stresses_.add({.kind = GIVEN_FORCE}, seconds);
}

void LoadMeter::add(const ContactForce& force, double seconds) {
  if (boundary_.measures_any()) add(boundary_.reactions(force), seconds);
  stresses_.add(force, seconds);
}

void LoadMeter::add(std::span<const Twist> loads, double seconds) {
  const double slab = units_.coordinates.space().planar != 0 ? units_.spacing() : 1;
  for (uint solid = 0; solid < std::min(loads.size(), bodies_.size()); ++solid) {
    const Vec3 force = units_.force(loads[solid].linear / slab);
    const auto torque_about = [&](Vec3 point) {
      return units_.force(loads[solid].angular / slab) * units_.spacing() +
             cross(boundary_.solids.anchor(solid) - point, force);
    };
    const Body& body = bodies_[solid];
    impulses_[solid] =
        impulses_[solid] + seconds * Load{force, torque_about(body.pose.position), torque_about(body.center)};
  }
}

void LoadMeter::add_pressure(const Local* pressures, float3 gravity, bool is_sealed,
                             std::span<const Imbalance> imbalances, double seconds) {
  if (!boundary_.measures_any() || !boundary_.has_contacts()) return;
  stresses_.add_pressure(pressures, gravity, is_sealed, seconds);
  const std::vector<PressureReactions> reactions = boundary_.pressure_reactions(pressures, gravity);
  std::vector<Twist> loads;
  std::vector<Twist> covered;
  for (const PressureReactions& own : reactions) {
    loads.push_back(own.whole);
    covered.push_back(own.covered);
  }
  add(loads, seconds);
  const std::vector<Twist> corrections = surfaces_.corrections(pressures, gravity, is_sealed, covered);
  add(corrections, seconds);

  std::vector<Twist> shares(bodies_.size());
  const auto each = uint(bodies_.size() / imbalances.size());
  for (uint world = 0; world < imbalances.size(); ++world)
    share_defect(imbalances[world], world * each, (world + 1) * each, reactions, corrections, shares);
  add(shares, seconds);
}

void LoadMeter::share_defect(const Imbalance& imbalance, uint first, uint end,
                             std::span<const PressureReactions> reactions, std::span<const Twist> corrections,
                             std::span<Twist> shares) const {
  const auto size_of = [&](uint solid) {
    const auto& [x, y, z] = reactions[solid].sizes;
    return (x + y + z).linear;
  };
  const auto weight_of = [&](uint solid) {
    return bodies_[solid].is_free() ? 0 : surfaces_.covers(solid) ? INTEGRATED_WEIGHT : 1;
  };
  Vec3 left = wall_correction(imbalance);
  Vec3 unmeasured = imbalance.wall_sizes;
  Vec3 measured;
  for (uint solid = first; solid < end; ++solid) {
    if (bodies_[solid].is_free()) continue;
    left += -1.0 * corrections[solid].linear;
    unmeasured += -1.0 * size_of(solid);
    measured += weight_of(solid) * size_of(solid);
  }
  const auto scale_along = [&](int axis) {
    const double size = measured[axis] + std::max(unmeasured[axis], 0.0);
    return size > 1e-6 * imbalance.push ? left[axis] / size : 0;
  };
  // What the limit keeps off a solid is shared by the whole sizes, so that it goes to a container if there is one.
  Vec3 excess;
  double whole_sizes = std::max(unmeasured.x, 0.0) + std::max(unmeasured.y, 0.0) + std::max(unmeasured.z, 0.0);
  for (uint solid = first; solid < end; ++solid) {
    const auto& [x, y, z] = reactions[solid].sizes;
    const Twist share = weight_of(solid) * (scale_along(0) * x + scale_along(1) * y + scale_along(2) * z);
    shares[solid] =
        surfaces_.covers(solid) ? limited_by(share, reactions[solid].whole.linear + corrections[solid].linear) : share;
    excess += share.linear - shares[solid].linear;
    whole_sizes += weight_of(solid) * length(size_of(solid));
  }
  for (uint solid = first; solid < end && whole_sizes > 0; ++solid)
    shares[solid].linear += weight_of(solid) * length(size_of(solid)) / whole_sizes * excess;
}

void LoadMeter::end_step(double seconds) {
  stresses_.end_step(seconds);
  mean_seconds_ += seconds;
  const double share = seconds / mean_seconds_;
  for (std::size_t solid = 0; solid < last_.size(); ++solid) {
    last_[solid] = (1 / seconds) * impulses_[solid];
    means_[solid] = (1 - share) * means_[solid] + share * last_[solid];
  }
}

void LoadMeter::go_back(std::span<const uint> worlds, uint solids_each) {
  for (const uint world : worlds) {
    for (uint solid = world * solids_each; solid < (world + 1) * solids_each; ++solid)
      last_[solid] = means_[solid] = first_[solid];
  }
}

void LoadMeter::serialize(checkpoint::Archive& archive) {
  struct Stored {
    uint solid = 0;
    Load last{};
    Load mean{};
  };
  std::vector<Stored> stored;
  for (uint solid = 0; solid < last_.size(); ++solid) {
    if (boundary_.measures(solid)) stored.push_back({solid, last_[solid], means_[solid]});
  }
  checkpoint::Archive later = archive.optional();
  later.length("loads.count", stored);
  later.each("loads.solid", stored, &Stored::solid);
  later.each("loads.last", stored, &Stored::last);
  later.each("loads.mean", stored, &Stored::mean);
  for (const auto& [solid, last, mean] : stored) {
    archive.require(solid < last_.size(), "loads.solid");
    last_[solid] = last;
    means_[solid] = mean;
  }
}

}  // namespace octosph::sph
