// Damps the waves in each absorber, and keeps track of the current through it.
#include <cmath>

#include "sph/step/stages.h"
#include "sph/waves/damp_waves.h"

namespace octosph::sph {
namespace {

DampedGrid grid_of(const DampedZone& zone, const Coordinates& coordinates) {
  const Position corner = coordinates.unfolded_position(zone.corner);
  const auto per_side = [&](Vec3 side) { return float3_of(coordinates.spacing() / dot(side, side) * side); };
  return {.cell = corner.cell,
          .columns = uint(zone.counts[0]),
          .fraction = corner.fraction,
          .rows = uint(zone.counts[1]),
          .per_column = per_side(zone.sides[0]),
          .horizontal_rate = float(zone.horizontal_rate),
          .per_row = per_side(zone.sides[1]),
          .vertical_rate = float(zone.vertical_rate),
          .up = float3_of(zone.up),
          .height = float(zone.height / coordinates.spacing())};
}

class Absorbers final : public Stage {
 public:
  explicit Absorbers(const StageContext& context) : particles_(context.particles), boundary_(context.boundary) {
    const Coordinates& coordinates = context.problem.units.coordinates;
    for (const DampedZone& given : context.problem.absorbers) {
      zones_.push_back({.grid = grid_of(given, coordinates),
                        .shares = Buffer<float>(particles_.device),
                        .current_rate = given.current_rate,
                        .current = given.current / coordinates.spacing()});
      zones_.back().shares.assign(given.shares);
    }
  }

  [[nodiscard]] bool adds_forces() const override { return true; }

  void add_forces(const AddedForces& forces) override {
    for (Zone& zone : zones_) {
      // The drag is explicit. It is stable up to twice this rate, and a step is little longer than the last.
      particles_.run(DampWaves{.grid = zone.grid,
                               .current = float3_of(zone.current),
                               .most_rate = 1 / boundary_.state().dt,
                               .shares = zone.shares.data(),
                               .forces = forces.on_particles});
      const Totals totals = particles_.take_totals();
      const double weight = totals.sum[DAMPED_WEIGHT_SUM];
      zone.mean_velocity = weight > 0 ? Vec3{totals.sum[0], totals.sum[1], totals.sum[2]} / weight : zone.current;
    }
  }

  void after_step(double seconds, const FlowMeasures& /*flow*/) override {
    for (Zone& zone : zones_)
      zone.current += -std::expm1(-zone.current_rate * seconds) * (zone.mean_velocity - zone.current);
  }

  void serialize(checkpoint::Archive& archive) override { archive.each("absorbers.current", zones_, &Zone::current); }

 private:
  struct Zone {
    DampedGrid grid;
    Buffer<float> shares;
    double current_rate = 0;
    Vec3 current{};
    Vec3 mean_velocity{};  // As this step began.
  };

  Particles& particles_;
  Boundary& boundary_;
  std::vector<Zone> zones_;
};

}  // namespace

std::unique_ptr<Stage> absorber_stage(const StageContext& context) {
  return context.problem.absorbers.empty() ? nullptr : std::make_unique<Absorbers>(context);
}

}  // namespace octosph::sph
