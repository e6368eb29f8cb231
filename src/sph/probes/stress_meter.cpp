#include "sph/probes/stress_meter.h"

#include <algorithm>

#include "scene/limits.h"

namespace octosph::sph {
namespace {

// In spacings. It smooths over the particles, and always finds a panel.
constexpr double SPREADING_REACH = 2;

// Every panel under a solid is this near to one of that solid's points.
constexpr double GAP_REACH = 1;

std::vector<geometry::AreaElement> sides_of(std::span<const geometry::Panel> panels, const Space& space) {
  std::vector<geometry::AreaElement> sides;
  for (const geometry::Panel& panel : panels) {
    geometry::AreaElement front = geometry::element_of(panel.corners);
    if (space.planar != 0) front.place.z = front.area.z = 0;
    sides.push_back(front);
    if (panel.has_back) sides.push_back({front.place, -front.area});
  }
  return sides;
}

}  // namespace

StressMeter::StressMeter(const Problem& problem, const Units& units, Particles& particles, Boundary& boundary,
                         const SurfaceLoads& integrated)
    : units_(units), ranks_(particles.ranks), boundary_(boundary), containers_(problem.containers) {
  if (problem.measures.surfaces.empty()) return;
  for (uint image = 0; image < image_count(particles.space); ++image) {
    const float3 shift = to_float3(image_shift(particles.space, image)) * particles.space.cell_size;
    image_shifts_.push_back(units.spacing() * vec3_of(shift));
  }
  for (const PaneledSolid& paneled : problem.measures.surfaces)
    surfaces_.push_back({paneled, PanelSpreader(sides_of(paneled.panels, particles.space)), {}});
  for (Surface& surface : surfaces_) surface_of_[surface.paneled.solid] = &surface;

  std::vector<uint> solids;
  std::vector<uint> balanced;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    const bool is_integrated = integrated.covers(solid) || bodies_[solid].is_free();
    if (surface_of_[solid] != nullptr || is_integrated) solids.push_back(solid);
    if (!is_integrated) balanced.push_back(solid);
  }
  const auto points_of_solid = [&](uint solid, std::size_t most) {
    return surface_of_[solid] != nullptr ? points_of(*surface_of_[solid]) : problem.surface_points(solid, most);
  };
  integrator_.emplace(particles, boundary, solids, points_of_solid, scene::MAX_PANELS, SurfaceLoads::Use::field,
                      balanced);
  points_ = integrator_->read_points();
  measure_next_step();
}

std::vector<walls::SurfacePoint> StressMeter::points_of(const Surface& surface) const {
  const uint solid = surface.paneled.solid;
  const Vec3 anchor = bodies_[solid].in_scene(boundary_.solids.anchor(solid));
  std::vector<walls::SurfacePoint> points;
  for (const auto& [place, area] : surface.spreader.sides()) {
    points.push_back(
        {units_.coordinates.in_spacings(place - anchor), units_.coordinates.in_spacings(area / units_.spacing())});
  }
  return points;
}

void StressMeter::begin_step() {
  if (!is_measuring_) return;
  for (Surface& surface : surfaces_) surface.stresses.assign(surface.spreader.sides().size(), {});
}

std::vector<PanelSpreader::Share> StressMeter::shares_near(const Surface& surface, Vec3 point, Vec3 normal,
                                                           double reach) const {
  const Body& body = bodies_[surface.paneled.solid];
  std::vector<Vec3> images = image_shifts_;
  for (Vec3& image : images) image = body.in_scene(point + image);
  return surface.spreader.shares_near(images, inverse(body.pose.orientation) * normal, reach * units_.spacing());
}

void StressMeter::add_contacts(std::span<const Vec3> forces, double seconds) {
  const std::vector<BoundaryContact> contacts = boundary_.read_contacts();
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    const WallPoint& wall = contacts[index].contact.wall;
    if (surface_of_[wall.solid] == nullptr || forces[index] == Vec3{}) continue;
    const Vec3 point = boundary_.solids.anchor(wall.solid) + units_.spacing() * vec3_of(contacts[index].lever);
    Surface& surface = *surface_of_[wall.solid];
    const Quaternion back = inverse(bodies_[wall.solid].pose.orientation);
    surface.spreader.spread(shares_near(surface, point, vec3_of(wall.normal), SPREADING_REACH),
                            back * vec3_of(wall.normal), seconds * (back * units_.force(forces[index])),
                            surface.stresses);
  }
}

void StressMeter::add(const ContactForce& force, double seconds) {
  if (is_measuring_) add_contacts(boundary_.reactions_of_each(force), seconds);
}

void StressMeter::add_pressure(const Local* pressures, float3 gravity, bool is_sealed, double seconds) {
  if (!is_measuring_ || !integrator_) return;
  std::vector<Vec3> forces = boundary_.reactions_of_each({WHOLE_FORCE, pressures, gravity});
  const std::vector<Vec3> covered = boundary_.reactions_of_each({COVERED_FORCE, pressures, gravity});
  std::ranges::transform(forces, covered, forces.begin(), std::minus{});
  add_contacts(forces, seconds);

  integrator_->integrals(pressures, gravity, is_sealed);
  if (!ranks_.is_first()) return;  // All have the same readings, and their stresses are added up.
  std::vector<PointReading> readings = integrator_->read_readings();
  // As the load meter has it, a container that is not free feels no gap under itself.
  for (std::size_t index = 0; index < points_.size(); ++index) {
    const uint solid = points_[index].solid;
    if (readings[index].kind == IN_GAP && is_container(solid) && !bodies_[solid].is_free()) readings[index] = {};
  }
  for (Surface& surface : surfaces_) {
    const auto first = std::ranges::lower_bound(points_, surface.paneled.solid, {}, &LoadPoint::solid);
    const auto own = std::span(readings).subspan(first - points_.begin(), surface.stresses.size());
    for (std::size_t side = 0; side < own.size(); ++side)
      surface.stresses[side].pressure += seconds * units_.pressure(own[side].covered_pressure);
    if (is_container(surface.paneled.solid)) add_gaps_beside(surface, own, readings, seconds);
  }
}

// The inside of a container finds no gaps by itself. Where a solid stands on it, it has the pressure of that solid's
// gap.
void StressMeter::add_gaps_beside(Surface& container, std::span<const PointReading> own,
                                  std::span<const PointReading> readings, double seconds) const {
  std::vector<double> weights(own.size());
  std::vector<double> sums(own.size());
  for (std::size_t index = 0; index < points_.size(); ++index) {
    const LoadPoint& point = points_[index];
    if ((readings[index].kind & IN_GAP) == 0 || point.solid == container.paneled.solid) continue;
    const Quaternion turn = bodies_[point.solid].pose.orientation;
    const Vec3 place = boundary_.solids.anchor(point.solid) + units_.spacing() * (turn * vec3_of(point.place));
    const Vec3 normal = turn * vec3_of(point.area) / -length(point.area);
    for (const auto [side, weight] : shares_near(container, place, normal, GAP_REACH)) {
      weights[side] += weight;
      sums[side] += weight * units_.pressure(readings[index].covered_pressure);
    }
  }
  for (std::size_t side = 0; side < own.size(); ++side) {
    if (weights[side] > 0 && (own[side].kind & (WET | IN_GAP)) == 0)
      container.stresses[side].pressure += seconds * sums[side] / weights[side];
  }
}

void StressMeter::end_step(double seconds) {
  if (!std::exchange(is_measuring_, false)) return;
  for (Surface& surface : surfaces_) {
    ranks_.add_up_members(std::span(surface.stresses));
    for (PanelStress& stress : surface.stresses) stress = {stress.pressure / seconds, stress.shear / seconds};
  }
}

}  // namespace octosph::sph
