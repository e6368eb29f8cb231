#include "sph/boundary/surface_loads.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "sph/boundary/place_points.h"
#include "sph/boundary/read_points.h"
#include "sph/boundary/sum_points.h"
#include "sph/boundary/sum_rims.h"

namespace octosph::sph {

SurfaceLoads::SurfaceLoads(Particles& particles, Boundary& boundary, std::span<const uint> solids,
                           const SurfacePoints& points_of, std::size_t most_points, Use use,
                           std::span<const uint> balanced)
    : particles_(particles), boundary_(boundary), use_(use) {
  std::vector<LoadPoint> points;
  std::vector<uint> firsts{0};
  for (const uint solid : solids) {
    std::optional<DeformingPoints> deforming = boundary.solids.deforming_walls().points_of(solid);
    const std::vector<walls::SurfacePoint> own = deforming ? deforming->now() : points_of(solid, most_points);
    if (own.empty()) continue;
    if (deforming) deforming_.emplace(points.size(), std::move(*deforming));
    Vec3 middle;
    for (const walls::SurfacePoint& point : own) middle += vec3_of(point.place) / double(own.size());
    const uint traits = (boundary.solids.bodies()[solid].is_free() ? ON_FREE_BODY : 0) |
                        (std::ranges::count(balanced, solid) > 0 ? READS_FIRST_LAYER : 0);
    for (const auto& [place, area] : own) {
      areas_[solid] += length(area);
      const bool faces_outwards = dot(vec3_of(place) - middle, vec3_of(area)) > 0;
      points.push_back({place, solid, area, traits | (faces_outwards ? FACES_OUTWARDS : 0)});
    }
    solids_.push_back(solid);
    firsts.push_back(uint(points.size()));
  }
  count_ = uint(points.size());
  if (count_ == 0) return;
  lanes_ = uint(std::ceil(std::sqrt(double(count_) / double(solids_.size()))));
  firsts_.assign(firsts);
  points_.assign(points);
  readings_.reserve(count_);
  rims_.reserve(lanes_ * solids_.size());
  sums_.reserve(lanes_ * solids_.size());
  if (!deforming_.empty()) on_host_ = std::move(points);
}

void SurfaceLoads::follow_deformations() {
  for (const auto& [first, deforming] : deforming_) {
    for (std::size_t index = first; const auto& [place, area] : deforming.now()) {
      on_host_[index].place = place;
      on_host_[index++].area = area;
    }
  }
  points_.assign(on_host_);
}

void SurfaceLoads::take_owners_readings() {
  positions_.reserve(count_);
  boundary_.run(PlacePoints{.points = points_.data(), .positions = positions_.data()}, count_);
  particles_.take_owners_values(positions_.data(), readings_, count_);
}

std::vector<Twist> SurfaceLoads::integrals(const Local* pressures, float3 gravity, bool is_sealed,
                                           const BodyState* states) {
  const auto lanes = uint(lanes_ * solids_.size());
  follow_deformations();
  boundary_.run(ReadPoints{.gravity = gravity,
                           .checks_sight = uint(use_ == Use::field),
                           .points = points_.data(),
                           .pressures = pressures,
                           .body_states = states,
                           .readings = readings_.data()},
                count_);
  if (particles_.ranks.are_several()) take_owners_readings();
  boundary_.run(SumRims{.gravity = gravity,
                        .lanes = lanes_,
                        .first_points = firsts_.data(),
                        .points = points_.data(),
                        .readings = readings_.data(),
                        .rims = rims_.data()},
                lanes);
  boundary_.run(SumPoints{.gravity = gravity,
                          .lanes = lanes_,
                          .least_gap_pressure = is_sealed ? -FLT_MAX : 0,
                          .first_points = firsts_.data(),
                          .points = points_.data(),
                          .rims = rims_.data(),
                          .readings = readings_.data(),
                          .partial_sums = sums_.data()},
                lanes);

  std::vector<Twist> loads(areas_.size());
  const std::vector<Wrench> sums = sums_.read(lanes);
  for (uint lane = 0; lane < lanes; ++lane) {
    Twist& sum = loads[solids_[lane / lanes_]];
    sum = sum + Twist{vec3_of(sums[lane].force), vec3_of(sums[lane].torque)};
  }
  return loads;
}

std::vector<Twist> SurfaceLoads::corrections(const Local* pressures, float3 gravity, bool is_sealed,
                                             std::span<const Twist> covered) {
  if (count_ == 0) return std::vector<Twist>(areas_.size());
  std::vector<Twist> loads = integrals(pressures, gravity, is_sealed);
  for (const uint solid : solids_) loads[solid] = loads[solid] - covered[solid];
  return loads;
}

}  // namespace octosph::sph
