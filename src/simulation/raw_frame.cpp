#include "simulation/raw_frame.h"

#include <algorithm>
#include <numeric>

#include "scene/moving_parts.h"
#include "scene/names.h"
#include "sph/particles/readings.h"
#include "sph/step/solver.h"

namespace octosph::simulation {
namespace {

constexpr std::uint64_t SPARSE_IDS = 4;

}  // namespace

std::vector<Pose> poses_of(const Simulation& simulation) {
  std::vector<Pose> poses;
  for (const bodies::Body& body : solver_of(simulation).bodies()) poses.push_back(body.pose);
  return poses;
}

RawFrame::RawFrame(const Simulation& simulation)
    : RawFrame(solver_of(simulation).particles().columns().size(),
               solver_of(simulation).particles().device.download_memory()) {}

void RawFrame::take(const Simulation& simulation) {
  const sph::Solver& solver = solver_of(simulation);
  time_ = simulation.time();
  units_ = solver.units();
  densities_ = sph::rest_densities(simulation.scene());
  poses_ = poses_of(simulation);
  deformations_.clear();
  for (const bodies::DeformingMesh& mesh : solver_of(simulation).deforming())
    deformations_.push_back({mesh.solid(), mesh.surface().vertices});
  emitter_poses_.clear();
  if (std::ranges::any_of(simulation.scene().emitters, scene::can_move)) {
    for (const bodies::Body& housing : solver.housings()) emitter_poses_.push_back(housing.pose);
  }
  const auto names = scene::scalar_names(simulation.scene());
  scalar_names_.assign(names.begin(), names.end());
  const sph::Particles& particles = solver.particles();
  ids_ = particles.ids();
  high_ids_ = particles.high_id_column();
  columns_.resize(particles.columns().size());
  for (std::size_t column = 0; column < columns_.size(); ++column)
    particles.columns()[column].read_into(columns_[column], particles.count());
  particles.surroundings.read_into(surroundings_, particles.count());
}

void RawFrame::convert_into(Frame& frame) const {
  frame.time = time_;
  frame.poses = poses_;
  frame.deformations = deformations_;
  frame.emitter_poses = emitter_poses_;
  const std::vector<uint> order = id_order();
  const auto fill = [&](auto& column, const auto& value_at) {
    column.resize(order.size());
    std::ranges::transform(order, column.begin(), value_at);
  };
  const sph::Readings readings = sph::readings_of(units_, densities_.data(), columns_, surroundings_.data());
  fill(frame.ids, [&](uint i) { return uint(id_at(i)); });
  frame.wide_ids.clear();
  if (high_ids_) fill(frame.wide_ids, [&](uint i) { return id_at(i); });
  fill(frame.positions, [&](uint i) { return readings.position(i); });
  fill(frame.velocities, [&](uint i) { return readings.velocity(i); });
  fill(frame.densities, [&](uint i) { return readings.density(i); });
  fill(frame.pressures, [&](uint i) { return readings.pressure(i); });
  fill(frame.materials, [&](uint i) { return readings.material(i); });
  fill(frame.foam, [&](uint i) { return readings.foam(i); });
  frame.scalars.resize(scalar_names_.size());
  for (std::size_t scalar = 0; scalar < scalar_names_.size(); ++scalar) {
    const sph::Scalars* records = columns_.of(sph::field_of_scalar(scalar));
    frame.scalars[scalar].name = scalar_names_[scalar];
    fill(frame.scalars[scalar].values, [&](uint i) { return sph::value_of_scalar(records[i].values, scalar); });
  }
}

std::uint64_t RawFrame::id_at(std::size_t index) const {
  const uint id = columns_.of(sph::CELLS)[index].id;
  return high_ids_ ? sph::wide_id(id, columns_[*high_ids_][index]) : id;
}

// For each id in turn, where that particle is stored. While ids are dense this needs no sort.
std::vector<uint> RawFrame::id_order() const {
  if (ids_ > SPARSE_IDS * surroundings_.size()) {
    std::vector<uint> order(surroundings_.size());
    std::iota(order.begin(), order.end(), 0u);
    std::ranges::sort(order, {}, [&](uint index) { return id_at(index); });
    return order;
  }
  std::vector<uint> order(ids_, REMOVED);
  for (std::size_t index = 0; index < surroundings_.size(); ++index) order[id_at(index)] = uint(index);
  std::erase(order, REMOVED);
  return order;
}

}  // namespace octosph::simulation
