// The pressure and the shear on the panels of solids' surfaces, as means over one step. They come from what the load
// meter adds up: the pressure at the surface's own points where no air is near, and the contacts' forces for the rest.
#pragma once

#include <vector>

#include "sph/probes/panel_spreader.h"
#include "sph/step/problem.h"

namespace octosph::sph {

class StressMeter {
 public:
  struct Surface {
    PaneledSolid paneled;
    PanelSpreader spreader;             ///< Its sides are each panel's front, and then its back if it has one.
    std::vector<PanelStress> stresses;  ///< For each side, in Pa, and in the axes that the solid has in the scene.
  };

  /// The loads of free bodies, and of the solids that `integrated` covers, include the pressure in their gaps.
  StressMeter(const Problem& problem, const Units& units, Particles& particles, Boundary& boundary,
              const SurfaceLoads& integrated);

  /// The next step to be taken is measured. Other steps cost nothing. The standing loads are measured too.
  void measure_next_step() { is_measuring_ = !surfaces_.empty(); }

  // As those of LoadMeter.
  void begin_step();
  void add(const ContactForce& force, double seconds);
  void add_pressure(const Local* pressures, float3 gravity, bool is_sealed, double seconds);
  void end_step(double seconds);

  [[nodiscard]] const std::vector<Surface>& surfaces() const { return surfaces_; }

 private:
  [[nodiscard]] std::vector<walls::SurfacePoint> points_of(const Surface& surface) const;
  [[nodiscard]] bool is_container(uint solid) const { return std::ranges::count(containers_, solid) > 0; }
  void add_contacts(std::span<const Vec3> forces, double seconds);
  void add_gaps_beside(Surface& container, std::span<const PointReading> own, std::span<const PointReading> readings,
                       double seconds) const;
  /// The point and the normal are in the world, and the reach is in spacings.
  [[nodiscard]] std::vector<PanelSpreader::Share> shares_near(const Surface& surface, Vec3 point, Vec3 normal,
                                                              double reach) const;

  const Units& units_;
  Ranks& ranks_;
  Boundary& boundary_;
  std::span<const Body> bodies_ = boundary_.solids.bodies();
  std::vector<uint> containers_;
  std::vector<Vec3> image_shifts_;
  std::vector<Surface> surfaces_;
  std::vector<Surface*> surface_of_ = std::vector<Surface*>(boundary_.solids.states().capacity());
  std::optional<SurfaceLoads> integrator_;
  std::vector<LoadPoint> points_;  // The integrator's.
  bool is_measuring_ = false;
};

}  // namespace octosph::sph
