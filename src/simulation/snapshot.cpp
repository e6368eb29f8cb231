#include "simulation/snapshot.h"

#include <algorithm>
#include <numeric>

#include "sph/solver.h"

namespace octosph {
namespace {

constexpr std::uint64_t SPARSE_IDS = 4;

}  // namespace

std::vector<Pose> poses_of(const Simulation& simulation) {
  std::vector<Pose> poses;
  for (const Body& body : solver_of(simulation).bodies()) poses.push_back(body.pose);
  return poses;
}

Snapshot::Snapshot(const Simulation& simulation) : Snapshot(solver_of(simulation).download_memory()) {}

void Snapshot::take(const Simulation& simulation) {
  const Solver& solver = solver_of(simulation);
  time_ = simulation.time();
  units_ = solver.units();
  zero_pressure_ = solver.zero_pressure();
  ids_ = solver.ids();
  materials_ = simulation.scene().materials;
  poses_ = poses_of(simulation);
  solver.read_into(cells_, CELLS);
  solver.read_into(places_, PLACES);
  solver.read_into(velocities_, VELOCITIES);
  solver.read_into(details_, DETAILS);
  solver.read_into(equations_);
}

void Snapshot::convert_into(Frame& frame) const {
  frame.time = time_;
  frame.poses = poses_;
  const std::vector<uint> order = id_order();
  const auto fill = [&](auto& column, const auto& value_at) {
    column.resize(order.size());
    std::ranges::transform(order, column.begin(), value_at);
  };
  const auto material_at = [&](uint i) { return material_in(details_[i]); };
  fill(frame.ids, [&](uint i) { return cells_[i].w; });
  fill(frame.positions, [&](uint i) { return units_.coordinates.metres(position_in(cells_[i], places_[i])); });
  fill(frame.velocities, [&](uint i) {
    const Vec3 velocity = units_.velocity(vector_in(velocities_[i]));
    return std::array{float(velocity.x), float(velocity.y), float(velocity.z)};
  });
  fill(frame.densities, [&](uint i) { return float(equations_[i].density * materials_[material_at(i)].density); });
  fill(frame.pressures, [&](uint i) { return float(units_.pressure(asfloat(places_[i].w) - zero_pressure_)); });
  fill(frame.materials, material_at);
  fill(frame.foam, [&](uint i) { return foam_in(details_[i]); });
}

// For each id in turn, where that particle is stored. While ids are dense this needs no sort.
std::vector<uint> Snapshot::id_order() const {
  if (ids_ > SPARSE_IDS * cells_.size()) {
    std::vector<uint> order(cells_.size());
    std::iota(order.begin(), order.end(), 0u);
    std::ranges::sort(order, {}, [&](uint index) { return cells_[index].w; });
    return order;
  }
  std::vector<uint> order(ids_, REMOVED);
  for (std::size_t index = 0; index < cells_.size(); ++index) order[cells_[index].w] = uint(index);
  std::erase(order, REMOVED);
  return order;
}

}  // namespace octosph
