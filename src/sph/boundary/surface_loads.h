// The contacts' areas do not close around a solid to better than a percent or so. Times the pressure of deep liquid,
// that would outweigh a weak buoyancy or a slow drag. So where no air is near, the pressure is integrated over the
// solid's own surface instead.
#pragma once

#include <functional>
#include <map>

#include "sph/boundary/boundary.h"
#include "sph/boundary/surface_point.h"
#include "walls/surface_quadrature.h"

namespace octosph::sph {

/// Gives a solid's points, or none if there would be more than so many.
using SurfacePoints = std::function<std::vector<walls::SurfacePoint>(uint solid, std::size_t most)>;

class SurfaceLoads {
 public:
  /// For a field of pressure, a point that another solid stands on must not read the liquid around that.
  enum class Use { load, field };

  /// The `balanced` solids are those whose load follows from the liquid's momentum. They bear its weight, and not that
  /// of the volume up to their walls, as a buoyancy would.
  SurfaceLoads(Particles& particles, Boundary& boundary, std::span<const uint> solids, const SurfacePoints& points_of,
               std::size_t most_points, Use use = Use::load, std::span<const uint> balanced = {});

  /// The load on each solid of the pressure that no air is near. Suction in a gap needs liquid that `is_sealed`.
  /// `states` stand in for the solids' own.
  std::vector<Twist> integrals(const Local* pressures, float3 gravity, bool is_sealed,
                               const BodyState* states = nullptr);

  /// What that adds to the loads that the contacts give, in the place of their `covered` part.
  std::vector<Twist> corrections(const Local* pressures, float3 gravity, bool is_sealed,
                                 std::span<const Twist> covered);

  /// Each solid's in turn, and what `integrals` last found there. One in a dry gap has that gap's pressure as covered.
  [[nodiscard]] std::vector<LoadPoint> read_points() const { return points_.read(count_); }
  [[nodiscard]] std::vector<PointReading> read_readings() const { return readings_.read(count_); }

  /// It is 0 for a solid that has no points.
  [[nodiscard]] double area_of(uint solid) const { return areas_[solid]; }

  [[nodiscard]] bool covers(uint solid) const { return areas_[solid] > 0; }

 private:
  void follow_deformations();
  void take_owners_readings();

  Particles& particles_;
  Boundary& boundary_;
  Use use_;
  std::vector<uint> solids_;
  std::vector<double> areas_ = std::vector<double>(boundary_.solids.bodies().size());
  std::map<std::size_t, DeformingPoints> deforming_;  ///< By the index of the first.
  std::vector<LoadPoint> on_host_;                    ///< Only with those.
  uint count_ = 0;
  uint lanes_ = 0;
  Buffer<uint> firsts_{particles_.device};
  Buffer<LoadPoint> points_{particles_.device};
  Buffer<PointReading> readings_{particles_.device};
  Buffer<Position> positions_{particles_.device};
  Buffer<Rim> rims_{particles_.device};
  Buffer<Wrench> sums_{particles_.device};
};

}  // namespace octosph::sph
