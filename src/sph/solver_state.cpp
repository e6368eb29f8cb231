// What the solver carries from step to step. All else follows from the scene and the particles' places.
#include <algorithm>
#include <utility>

#include "checkpoint/carrier.h"
#include "sph/solver.h"

namespace octosph {
namespace {

constexpr std::array<std::string_view, CARRIED_COUNT> RECORD_NAMES{"particles.cells", "particles.places",
                                                                   "particles.velocities", "particles.details"};

bool lies_between(int3 low, int3 cell, int3 high) {
  return low.x <= cell.x && low.y <= cell.y && low.z <= cell.z && cell.x <= high.x && cell.y <= high.y &&
         cell.z <= high.z;
}

bool fits(const Space& space, int3 cell) {
  const auto along = [](int number, int period) {
    return period != 0 ? number >= 0 && number < period : number > -CELL_LIMIT && number < CELL_LIMIT;
  };
  return along(cell.x, space.period.x) && along(cell.y, space.period.y) && along(cell.z, space.period.z);
}

// The passes trust these records, and a file may hold anything.
void check_records(const Particles& particles, const Extent& extent, const Workspace& work, std::uint64_t ids) {
  const auto require = [](bool is_possible, Carried records) { Carrier::require(is_possible, RECORD_NAMES[records]); };
  for (int records = 0; records < CARRIED_COUNT; ++records) {
    require(particles[records].size() == extent.count, Carried(records));
  }
  Carrier::require(extent.count == 0 || (fits(work.space, extent.low) && fits(work.space, extent.high)),
                   "particles.extent");
  const std::vector<Liquid> liquids = work.liquids.read(work.liquids.capacity());
  std::vector<uint> taken_ids(extent.count);
  for (uint i = 0; i < extent.count; ++i) {
    const uint4 cell = particles[CELLS][i];
    require(lies_between(extent.low, cell_in(cell), extent.high) && cell.w < ids, CELLS);
    taken_ids[i] = cell.w;
    require(std::isfinite(asfloat(particles[PLACES][i].w)), PLACES);
    require(std::isfinite(length(vector_in(particles[VELOCITIES][i]))), VELOCITIES);
    const uint material = material_in(particles[DETAILS][i]);
    require(material < liquids.size() && liquids[material].inverse_mass > 0, DETAILS);
  }
  std::ranges::sort(taken_ids);
  require(std::ranges::adjacent_find(taken_ids) == taken_ids.end(), CELLS);
}

}  // namespace

void Solver::carry(Carrier& carrier) {
  control_.carry(carrier);
  watchdog_.carry(carrier);
  foam_.carry(carrier);
  bodies_.carry(carrier);
  emitters_.carry(carrier);
  solids_.carry(carrier);
  viscosity_.carry(carrier);
  carrier("seal.holds", seal_.holds);
  carrier("seal.rest_density", seal_.rest_density);
  carrier("seal.squeeze", seal_.squeeze);
  carrier("seal.mean_pressure", seal_.mean_pressure);
  carrier("step.last", timing_.dt);
  carrier("step.explicit_viscosity", timing_.explicit_viscosity);
  carrier("step.top_speed", fastest_);
  carry_particles(carrier);
  touches_.carry(carrier);
}

void Solver::carry_particles(Carrier& carrier) {
  Extent extent = work_.extent;
  std::array ends{&extent.low.x, &extent.low.y, &extent.low.z, &extent.high.x, &extent.high.y, &extent.high.z};
  carrier.each("particles.extent", ends, [](int* end) -> int& { return *end; });
  carrier("particles.count", extent.count);
  Particles particles;
  for (int records = 0; records < CARRIED_COUNT; ++records) {
    std::vector<uint4> values = carrier.restores() ? std::vector<uint4>() : read(Carried(records));
    carrier.records(RECORD_NAMES[records], values);
    if (carrier.restores()) particles[records] = std::move(values);
  }
  if (!carrier.restores()) return;
  check_records(particles, extent, work_, ids());
  set_seal(seal_);
  work_.replace(particles, extent);
  work_.build_tree();

  // Finding the walls renews their friction, but the step that was saved did so before it changed the velocities.
  const std::vector<uint4> details = read(DETAILS);
  solids_.upload(&Body::twist);
  touches_.find();
  const float fastest = std::exchange(fastest_, 0.0f);  // The next step is known, so there is no looking ahead.
  measure_density();
  fastest_ = fastest;
  work_.carried[DETAILS].assign(details);
}

}  // namespace octosph
