#include "sph/probes/stress_meter.h"

#include <algorithm>

#include "scene/limits.h"

namespace octosph::sph {
namespace {

// In spacings. It smooths over the particles, and always finds a panel.
constexpr double SPREADING_REACH = 2;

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
    : units_(units), boundary_(boundary), containers_(problem.containers) {
  if (problem.measures.surfaces.empty()) return;
  for (uint image = 0; image < image_count(particles.space); ++image) {
    const float3 shift = to_float3(image_shift(particles.space, image)) * particles.space.cell_size;
    image_shifts_.push_back(units.spacing() * vec3_of(shift));
  }
  for (const PaneledSolid& paneled : problem.measures.surfaces)
    surfaces_.push_back({paneled, {sides_of(paneled.panels, particles.space), SPREADING_REACH * units.spacing()}, {}});
  for (Surface& surface : surfaces_) surface_of_[surface.paneled.solid] = &surface;

  std::vector<uint> solids;
  for (uint solid = 0; solid < bodies_.size(); ++solid) {
    if (surface_of_[solid] != nullptr || integrated.covers(solid) || bodies_[solid].is_free()) solids.push_back(solid);
  }
  const auto points_of_solid = [&](uint solid, std::size_t most) {
    return surface_of_[solid] != nullptr ? points_of(*surface_of_[solid]) : problem.surface_points(solid, most);
  };
  points_.emplace(particles, boundary, solids, points_of_solid, scene::MAX_PANELS, SurfaceLoads::Use::field);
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

void StressMeter::add_impulse(Surface& surface, Vec3 point, Vec3 normal, Vec3 impulse) const {
  const Body& body = bodies_[surface.paneled.solid];
  std::vector<Vec3> images = image_shifts_;
  for (Vec3& image : images) image = body.in_scene(point + image);
  const Quaternion back = inverse(body.pose.orientation);
  surface.spreader.spread(images, back * normal, back * impulse, surface.stresses);
}

void StressMeter::add_contacts(std::span<const Vec3> forces, double seconds) {
  const std::vector<BoundaryContact> contacts = boundary_.read_contacts();
  for (std::size_t index = 0; index < contacts.size(); ++index) {
    const WallPoint& wall = contacts[index].contact.wall;
    if (surface_of_[wall.solid] == nullptr || forces[index] == Vec3{}) continue;
    const Vec3 point = boundary_.solids.anchor(wall.solid) + units_.spacing() * vec3_of(contacts[index].lever);
    add_impulse(*surface_of_[wall.solid], point, vec3_of(wall.normal), seconds * units_.force(forces[index]));
  }
}

void StressMeter::add(const ContactForce& force, double seconds) {
  if (is_measuring_) add_contacts(boundary_.reactions_of_each(force), seconds);
}

void StressMeter::add_pressure(const Local* pressures, float3 gravity, bool is_sealed, double seconds) {
  if (!is_measuring_ || !points_) return;
  std::vector<Vec3> forces = boundary_.reactions_of_each({WHOLE_FORCE, pressures, gravity});
  const std::vector<Vec3> covered = boundary_.reactions_of_each({COVERED_FORCE, pressures, gravity});
  std::ranges::transform(forces, covered, forces.begin(), std::minus{});
  add_contacts(forces, seconds);

  points_->integrals(pressures, gravity, is_sealed);
  const std::vector<LoadPoint> points = points_->read_points();
  const std::vector<PointReading> readings = points_->read_readings();
  for (std::size_t index = 0, first = 0; index < points.size(); ++index) {
    const uint solid = points[index].solid;
    if (solid != points[first].solid) first = index;
    const Body& body = bodies_[solid];
    const bool is_in_gap = readings[index].kind == IN_GAP;
    if (is_in_gap && is_container(solid) && !body.is_free()) continue;
    const double impulse = seconds * units_.pressure(readings[index].covered_pressure);
    if (surface_of_[solid] != nullptr) surface_of_[solid]->stresses[index - first].pressure += impulse;
    if (!is_in_gap || impulse == 0) continue;

    // The pressure in a gap bears on the container beyond it too, which finds no gaps by itself.
    const Vec3 lever = body.pose.orientation * (units_.spacing() * vec3_of(points[index].place));
    const Vec3 area = body.pose.orientation * (units_.spacing() * units_.spacing() * vec3_of(points[index].area));
    for (Surface& other : surfaces_) {
      if (other.paneled.solid == solid || !is_container(other.paneled.solid)) continue;
      add_impulse(other, boundary_.solids.anchor(solid) + lever, -area / length(area), impulse * area);
    }
  }
}

void StressMeter::end_step(double seconds) {
  if (!std::exchange(is_measuring_, false)) return;
  for (Surface& surface : surfaces_) {
    for (Stress& stress : surface.stresses) stress = {stress.pressure / seconds, stress.shear / seconds};
  }
}

}  // namespace octosph::sph
