#include "simulation/exchange.h"

#include <fmt/format.h>

#include <numeric>

#include "backend/backends.h"
#include "octosph/error.h"
#include "scene/openings.h"
#include "setup/setup.h"
#include "sph/particles/edit_particles.h"

namespace octosph::simulation {
namespace {

using ArrayKind = sph::ReadArray::Kind;

std::string_view name_of(ArrayKind kind) {
  return std::array{"positions", "velocities", "accelerations", "the mask"}[std::size_t(kind)];
}

std::string_view limit_of(ArrayKind kind) {
  if (kind == ArrayKind::positions) return "within two billion spacings of the first liquid";
  return kind == ArrayKind::velocities ? "under a billion spacings a second" : "under 1e15 spacings a second squared";
}

void expect_rows(ArrayKind kind, std::size_t rows, std::size_t particles) {
  if (rows == particles) return;
  throw InputError(
      fmt::format("{}: must have a row for each of the {} particles, not {}", name_of(kind), particles, rows));
}

sph::ReadArray reader_of(ArrayKind kind, const sph::Solver& solver, const VectorsView& view) {
  if (view.number == Number::uint32) throw InputError(fmt::format("{}: must be float32 or float64", name_of(kind)));
  return {.kind = kind,
          .coordinates = solver.units().coordinates,
          .data = view.data,
          .is_double = view.number == Number::float64,
          .is_planar = solver.units().coordinates.space().planar != 0,
          .row_stride = view.strides[0],
          .column_stride = view.strides[1]};
}

DeviceArray shape_of(ParticleField field, uint count) {
  if (field == ParticleField::positions) return {nullptr, count, 3, Number::float64};
  if (field == ParticleField::velocities) return {nullptr, count, 3, Number::float32};
  const bool is_whole = field == ParticleField::ids || field == ParticleField::materials;
  return {nullptr, count, 1, is_whole ? Number::uint32 : Number::float32};
}

}  // namespace

DeviceArray array_for(ParticleField field, uint count, Device& device) {
  DeviceArray array = shape_of(field, count);
  array.data = device.allocate_shared(backend::bytes_of(array));
  array.cuda_device = device.cuda_device();
  return array;
}

Exchange::Exchange(sph::Solver& solver, const Scene& scene, const BackendOptions& options)
    : solver_(solver),
      scene_(scene),
      particle_limit_(setup::particle_limit(device_.info(), options.tree)),
      host_(backend::open_device({.backend = Backend::cpu, .threads = 1})) {}

DeviceArray Exchange::read(ParticleField field) {
  DeviceArray array = array_for(field, particles_.count(), device_);
  if (rest_densities_.capacity() == 0) rest_densities_.assign(sph::rest_densities(scene_));
  const sph::Readings readings =
      sph::readings_of(solver_.units(), rest_densities_.data(), particles_.columns(), particles_.surroundings.data());
  device_.run(
      sph::WriteField{
          .readings = readings, .id_order = particles_.id_order(), .field = field, .target = array.data.get()},
      particles_.count());
  device_.synchronize_shared();
  return array;
}

uint Exchange::add(const VectorsView& positions, const VectorsView& velocities, std::string_view material) {
  const uint index = ready_material(material);
  const std::size_t count = positions.count;
  if (count > particle_limit_ || particles_.count() + count > particle_limit_) {
    throw InputError(fmt::format("cannot add {} particles: memory holds at most {} in all", count, particle_limit_));
  }
  if (particles_.ids() + count > REMOVED) throw InputError(fmt::format("all {} ids of 32 bits are used up", REMOVED));
  const auto first_id = uint(particles_.ids());
  const Vec3 rest;
  VectorsView given = velocities;
  if (velocities.data == nullptr && velocities.count == 0) {
    given.data = &rest;
    given.count = count;
    given.strides = {0, 1};
  }
  expect_rows(ArrayKind::velocities, given.count, count);
  if (count == 0) return first_id;

  for (const auto& [kind, view] : {std::pair{ArrayKind::positions, positions}, {ArrayKind::velocities, given}}) {
    sph::ReadArray transfer = reader_of(kind, solver_, view);
    transfer.first_id = first_id;
    transfer.material = index;
    transfer.viscosity_and_state = sph::first_state_of(particles_.liquids_on_host()[index]);
    stage(transfer, count, view.cuda_device);
  }
  for (std::size_t column = sph::FIXED_SECTIONS.size(); column < particles_.columns().size(); ++column) {
    if (column == given_.size()) given_.emplace_back(device_);
    given_[column].reserve(count);
    given_[column].clear(count);
  }
  particles_.add(given_, uint(count));
  solver_.take_in_changes(true);
  return first_id;
}

void Exchange::remove(const MaskView& chosen) {
  edit({.kind = ArrayKind::mask,
        .coordinates = solver_.units().coordinates,
        .data = chosen.data,
        .row_stride = chosen.stride},
       chosen.count, chosen.cuda_device, sph::EDIT_REMOVALS);
}

void Exchange::set_positions(const VectorsView& positions) {
  edit(reader_of(ArrayKind::positions, solver_, positions), positions.count, positions.cuda_device,
       sph::EDIT_POSITIONS);
}

void Exchange::set_velocities(const VectorsView& velocities) {
  edit(reader_of(ArrayKind::velocities, solver_, velocities), velocities.count, velocities.cuda_device,
       sph::EDIT_VELOCITIES);
}

void Exchange::set_accelerations(const VectorsView& accelerations) {
  expect_rows(ArrayKind::accelerations, accelerations.count, particles_.count());
  stage(reader_of(ArrayKind::accelerations, solver_, accelerations), accelerations.count, accelerations.cuda_device);
  particles_.set_accelerations(given_);
}

std::optional<std::vector<Vec3>> Exchange::accelerations() const {
  if (!particles_.has_accelerations()) return std::nullopt;
  const std::vector<sph::Cell> cells = particles_.read(sph::CELLS);
  const std::vector<sph::Scalars> stored = particles_.read(particles_.accelerations());
  std::vector<uint> order(cells.size());
  std::iota(order.begin(), order.end(), 0u);
  std::ranges::sort(order, {}, [&](uint i) { return cells[i].id; });
  std::vector<Vec3> accelerations;
  accelerations.reserve(order.size());
  for (const uint i : order) accelerations.push_back(solver_.units().spacing() * vec3_of(stored[i].values));
  return accelerations;
}

void Exchange::edit(const sph::ReadArray& transfer, std::size_t count, std::optional<int> cuda_device, uint change) {
  expect_rows(transfer.kind, count, particles_.count());
  stage(transfer, count, cuda_device);
  particles_.edit(given_, change);
  solver_.take_in_changes(change != sph::EDIT_VELOCITIES);
}

void Exchange::stage(sph::ReadArray transfer, std::size_t count, std::optional<int> cuda_device) {
  if (cuda_device && cuda_device != device_.cuda_device()) {
    const std::optional<int> own = device_.cuda_device();
    throw InputError(fmt::format(
        "{}: the array is on CUDA device {}, and the simulation is on {}", name_of(transfer.kind), *cuda_device,
        own ? fmt::format("CUDA device {}", *own) : "the " + device_.info().backend + " back end"));
  }
  for (Buffer<uint4>& records : std::span<Buffer<uint4>>(given_).first(sph::FIXED_SECTIONS.size()))
    records.reserve(count);
  const Totals totals = cuda_device ? run_on_gpu(transfer, uint(count)) : run_on_host(transfer, uint(count));
  if (totals.maximum[0] == LOWEST_INT) return;
  throw InputError(fmt::format("{}: row {} must be finite, and {}", name_of(transfer.kind), -totals.maximum[0],
                               limit_of(transfer.kind)));
}

Totals Exchange::run_on_host(sph::ReadArray transfer, uint count) {
  sph::HostColumns staged(sph::FIXED_SECTIONS.size());
  const auto room = [&](auto field, bool is_written) {
    staged[field.column].resize(is_written ? count : 0);
    return staged.of(field);
  };
  const bool are_rates = transfer.kind == ArrayKind::velocities || transfer.kind == ArrayKind::accelerations;
  transfer.cells = room(sph::CELLS, !are_rates);
  transfer.locals = room(sph::LOCALS, transfer.kind == ArrayKind::positions);
  transfer.velocities = room(sph::VELOCITIES, are_rates);
  transfer.attributes = room(sph::ATTRIBUTES, transfer.kind == ArrayKind::positions);
  host_->run(transfer, count);
  for (std::size_t column = 0; column < staged.size(); ++column) given_[column].assign(staged[column]);
  return host_->take_totals();
}

Totals Exchange::run_on_gpu(sph::ReadArray transfer, uint count) {
  transfer.cells = given_.of(sph::CELLS);
  transfer.locals = given_.of(sph::LOCALS);
  transfer.velocities = given_.of(sph::VELOCITIES);
  transfer.attributes = given_.of(sph::ATTRIBUTES);
  device_.synchronize_shared();
  device_.drop_totals();
  device_.run(transfer, count);
  return device_.take_totals();
}

uint Exchange::ready_material(std::string_view name) const {
  if (name.empty()) name = scene::liquids_of(scene_).front();
  const uint index = setup::material_named(scene_, name);
  if (particles_.liquids_on_host()[index].inverse_mass > 0) return index;
  throw InputError(fmt::format(
      "cannot add \"{}\": no fluid or emitter has it, and it was not among the simulation's later materials", name));
}

}  // namespace octosph::simulation
