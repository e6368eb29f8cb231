#include "sph/surface_tension_force.h"

#include <cmath>

#include "sph/passes.h"

namespace octosph {
namespace {

// A step is at most this many times the root of the lightest mass over the highest tension.
constexpr double CAPILLARY_STEP = 0.25;

constexpr int SPREADING_ROUNDS = 4;

// The ambient pressure, over the highest tension. The least keeps loose particles on the surface. Walls that are wetted
// add enough for the suction in a tube with a radius of five spacings. More would stir the liquid.
constexpr float LEAST_AMBIENT = 0.1f;
constexpr float AMBIENT_BY_WETTING = 0.4f;

// So that a count that keeps growing seldom allocates.
constexpr double SPARE_SHARE = 0.1;

float highest_tension_of(std::span<const Liquid> liquids) {
  float highest = 0;
  for (const Liquid& liquid : liquids) highest = max(highest, liquid.surface_tension);
  return highest;
}

float most_wetting_of(std::span<const uint4> solids) {
  float most = 0;
  for (uint solid = 0; solid < solids[0].x; ++solid) most = max(most, wall_surface(solids.data(), solid).wetting);
  return most;
}

}  // namespace

double capillary_step(std::span<const Liquid> liquids) {
  return CAPILLARY_STEP / std::sqrt(double(highest_tension_of(liquids)));
}

SurfaceTension::SurfaceTension(Device& device, const Space& space, std::span<const Liquid> liquids,
                               std::span<const uint4> solids)
    : device_(device),
      space_(space),
      highest_tension_(highest_tension_of(liquids)),
      ambient_share_(LEAST_AMBIENT + AMBIENT_BY_WETTING * most_wetting_of(solids)) {}

const uint4* SurfaceTension::forces(const Input& input) {
  if (highest_tension_ == 0) return nullptr;
  find_surface(input);
  const float ambient = ambient_share(input.sealed);
  device_.run(SurfacePull{space_, ambient, input.places, surfaces_.data(), inverses_.data(), pulls_.data()},
              input.count, input.lists);
  device_.run(WetWalls{space_, ambient, input.solids, input.cells, input.places, input.details, surfaces_.data(),
                       inverses_.data(), edges_.data(), pulls_.data()},
              input.count);
  for (int round = 0; round < SPREADING_ROUNDS; ++round) {
    device_.run(SpreadPull{space_, input.places, surfaces_.data(), pulls_.data(), spare_.data()}, input.count,
                input.lists);
    pulls_.swap(spare_);
  }
  device_.run(DragContactLines{space_, highest_tension_, input.solids, input.cells, input.places, input.velocities,
                               input.details, surfaces_.data(), edges_.data(), pulls_.data()},
              input.count);
  device_.run(CalmSurface{space_, highest_tension_, input.places, input.velocities, surfaces_.data(), pulls_.data()},
              input.count, input.lists);
  return pulls_.data();
}

Vec3 SurfaceTension::force_on(uint solid, const Input& input) {
  if (highest_tension_ == 0) return {};
  find_surface(input);
  device_.run(
      TensionOnWall{space_, highest_tension_, ambient_share(input.sealed), solid, input.solids, input.cells,
                    input.places, input.velocities, input.details, surfaces_.data(), inverses_.data(), edges_.data()},
      input.count);
  const Totals totals = device_.take_totals();
  return Vec3{totals.sum[0], totals.sum[1], totals.sum[2]} * double(highest_tension_);
}

void SurfaceTension::find_surface(const Input& input) {
  for (Buffer<uint4>* buffer : {&surfaces_, &edges_, &inverses_, &pulls_, &spare_}) {
    buffer->reserve(input.count, SPARE_SHARE);
  }
  uint4* const colors = surfaces_.data();
  uint4* const areas = pulls_.data();
  device_.run(ColorLiquids{highest_tension_, ambient_share(input.sealed), input.liquids, input.details, colors},
              input.count);
  device_.run(FindSurface{space_, input.places, colors, input.walls, areas, edges_.data(), inverses_.data()},
              input.count, input.lists);
  device_.run(SmoothAreas{space_, input.places, areas, spare_.data()}, input.count, input.lists);
  device_.run(SmoothAreas{space_, input.places, spare_.data(), surfaces_.data()}, input.count, input.lists);
  device_.run(WeighSurface{input.details, areas, surfaces_.data(), edges_.data()}, input.count);
}

}  // namespace octosph
