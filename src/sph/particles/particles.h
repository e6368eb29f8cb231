// The particles on the device, in the order of their octree. On several ranks each has its own, and then its halo.
#pragma once

#include <vector>

#include "checkpoint/archive.h"
#include "core/host_memory.h"
#include "domain/domain.h"
#include "sph/particles/first_particles.h"
#include "sph/particles/push_liquid.h"
#include "sph/particles/scratch.h"
#include "sph/particles/visitors.h"
#include "sph/particles/wide_ids.h"
#include "tree/octree.h"

namespace octosph::sph {

class Particles {
 public:
  /// They have no order and no neighbors until `sort`.
  Particles(Device& device, Ranks& ranks, const Coordinates& coordinates, const FirstParticles& start,
            std::span<const Liquid> liquids, TreeBuilder builder);

  /// This rank's own, over which passes run.
  [[nodiscard]] uint count() const { return extent_.count; }
  /// Those of all ranks. Whatever steers a step has to go by this, so that they all take the same way.
  [[nodiscard]] std::uint64_t total() const { return total_; }
  [[nodiscard]] uint halo_count() const { return domain_ ? domain_->halo.count() : 0; }
  /// Null on one rank.
  [[nodiscard]] domain::Decomposition* decomposition() const { return domain_ ? &domain_->decomposition : nullptr; }
  /// With those that are marked for removal.
  [[nodiscard]] uint stored() const { return stored_; }
  /// Of every array with a record for each particle.
  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  /// Its box is around those of all ranks.
  [[nodiscard]] const tree::Extent& extent() const { return extent_; }
  /// How many there have ever been, which is the next one's id.
  [[nodiscard]] std::uint64_t ids() const { return ids_; }
  /// As sph/particles/wide_ids.h describes it. It follows the scene's own columns.
  [[nodiscard]] std::optional<std::size_t> high_id_column() const {
    return has_high_ids_ ? std::optional(scene_columns_) : std::nullopt;
  }
  [[nodiscard]] const tree::Octree& tree() const { return tree_; }
  [[nodiscard]] const DeviceColumns& columns() const { return columns_; }

  template <class Type>
  [[nodiscard]] Type* of(CarriedField<Type> field) {
    return columns_.of(field);
  }

  template <class Type>
  [[nodiscard]] std::vector<Type> read(CarriedField<Type> field) const {
    std::vector<Type> records;
    resize_in_huge_pages(records, count());
    columns_[field.column].read_bytes(std::as_writable_bytes(std::span(records)));
    return records;
  }

  template <class Type>
  void write(CarriedField<Type> field, const std::vector<Type>& records) {
    std::vector<uint4> bits;
    bits.reserve(records.size());
    for (const Type& value : records) bits.push_back(std::bit_cast<uint4>(value));
    columns_[field.column].assign(bits);
  }

  template <class Type>
  [[nodiscard]] Scratch<Type> borrow() {
    return pool_.lend<Type>(capacity_);
  }

  /// Makes `records` the field's, and leaves the old ones in their place.
  template <class Type>
  void swap(CarriedField<Type> field, Scratch<Type>& records) {
    columns_[field.column].swap(records.bits());
  }

  /// Runs a pass for every particle, or for so many indices. Its members that are named after the particles' own arrays
  /// need no initializer.
  template <class Pass>
  void run(Pass pass, std::optional<uint> indices = {}) {
    if constexpr (requires { pass.space; }) pass.space = space;
    if constexpr (requires { pass.liquids; }) pass.liquids = liquids.data();
    if constexpr (requires { pass.nodes; }) pass.nodes = tree_.nodes().data();
    if constexpr (requires { pass.cells; }) pass.cells = of(CELLS);
    if constexpr (requires { pass.locals; }) pass.locals = of(LOCALS);
    if constexpr (requires { pass.velocities; }) pass.velocities = of(VELOCITIES);
    if constexpr (requires { pass.attributes; }) pass.attributes = of(ATTRIBUTES);
    if constexpr (requires { pass.wall_terms; }) pass.wall_terms = wall_terms_.data();

    if constexpr (requires { pass.surroundings; }) pass.surroundings = surroundings.data();
    if constexpr (requires { pass.viscosity_scales; }) pass.viscosity_scales = viscosity_scales.data();
    constexpr bool IS_OVER_PAIRS = requires { typename Pass::Pairs; };
    if constexpr (requires { pass.at_neighbors(); }) {
      if (domain_ && IS_OVER_PAIRS) return domain_->halo.renew_and_run(pass.at_neighbors(), pass, tree_.lists());
      if (domain_) domain_->halo.renew(pass.at_neighbors());
    }
    device.run(pass, indices.value_or(count()), IS_OVER_PAIRS ? tree_.lists() : Lists{});
  }

  /// What the passes of all ranks have reduced.
  Totals take_totals() { return over_ranks(device.take_totals()); }
  Totals over_ranks(const Totals& own);

  /// For an array that no pass declares, such as the locals if their pressures change between two sorts.
  void renew_halo(const void* records) {
    if (domain_) domain_->halo.renew({&records, 1});
  }

  /// A rank has all the particles near a point only if it owns the point. This gives every rank the owners' values.
  template <class Value>
  void take_owners_values(const Position* points, Buffer<Value>& values, uint count) {
    if (domain_) domain_->decomposition.take_owners_values(points, values, count);
  }

  /// Takes the extent from the reductions of a pass that has moved every particle. Returns the top speed.
  float after_move(const Totals& totals);

  /// For a pass that only removes some, with its sum of them.
  void after_removal(double removed);

  /// For particles to be added, which need no high ids.
  [[nodiscard]] HostColumns none_waiting() const { return HostColumns(columns_.size() - (has_high_ids_ ? 1 : 0)); }

  /// The low word of the id of the next particle to join those that wait. Throws Error unless `wanted` more may wait.
  [[nodiscard]] uint next_id(const HostColumns& waiting, double wanted = 1) const;

  /// These three need a `sort` afterwards, and lose what was derived. `change` is as for EditParticles. Only the first
  /// works on several ranks, which all pass it the same.
  void add(const HostColumns& added);
  void add(const DeviceColumns& added, uint added_count);
  void edit(const DeviceColumns& given, uint change);

  /// Finds their extent and their top speed afresh.
  void measure();

  [[nodiscard]] std::span<const Liquid> liquids_on_host() const { return liquids_on_host_; }
  /// The particles keep their own viscosities until `renew_viscosity`.
  void set_liquids(std::span<const Liquid> changed);
  void renew_viscosity(uint material);
  /// The same for those that wait to be added.
  void give_viscosities(HostColumns& waiting) const;

  /// While they have accelerations, those are the last column.
  [[nodiscard]] bool has_accelerations() const { return columns_.size() > accelerations().column; }
  [[nodiscard]] CarriedField<Scalars> accelerations() const { return {scene_columns_ + (has_high_ids_ ? 1 : 0)}; }
  /// Of those that were last given.
  [[nodiscard]] float top_acceleration() const { return top_acceleration_; }
  /// `given` holds them as velocities, in the order of the ids.
  void set_accelerations(const DeviceColumns& given);
  void clear_accelerations() { carry_accelerations(false); }
  /// As `add`, for particles with ids of before. A pass may just have marked others for removal.
  void bring_back(const HostColumns& particles);

  /// Returns the greatest speed, or change of speed, that it gave.
  float push(const Push& push);

  /// Drops the removed particles, sorts the rest and lists their neighbors.
  void sort();

  /// Reports the closing speed of liquid that is too fast for its neighbors to show it. It needs the densities.
  void look_ahead(float dt);

  /// As `tree::Builder::curve_order`. It lasts until the next sort.
  [[nodiscard]] const uint* curve_order() { return tree_.curve_order(extent_, columns_[CELLS.column]); }

  /// For each id in turn, where that particle is stored. It lasts until the next call. Throws Error for wide ids.
  [[nodiscard]] const uint* id_order();

  /// Restoring sorts them.
  void serialize(checkpoint::Archive& archive);

  Device& device;
  Ranks& ranks;
  const Space space;
  Buffer<Liquid> liquids{device};
  std::uint64_t tree_builds = 0;

  // Derived from the positions after each sort.
  Buffer<Surroundings> surroundings{device};
  Buffer<float> viscosity_scales{device};  ///< Only while viscosity is implicit.

 private:
  void make_room(uint added);
  void store(const HostColumns& given, std::uint64_t first_id, Ranks::Part part);
  void carry_high_ids(bool carries);
  void take_in(const tree::Extent& more);
  void with_records(const std::function<void(const tree::ParticleRecords&)>& use);
  void join_first_particles();
  void send_to_owners();
  void sort_among_ranks();
  void meet_visitors(float dt);
  void append(std::size_t column, const Buffer<uint4>& records, uint added);
  void carry_accelerations(bool carries);
  [[nodiscard]] std::string section_of(std::size_t column) const;
  std::vector<uint4> digests_of(const Buffer<uint4>& records);
  DeviceArray copy_of(const Buffer<uint4>& records);
  void save_records(checkpoint::Archive& archive);
  void restore_records(checkpoint::Archive& archive, const tree::Extent& extent, std::uint64_t total);
  void restore_kept_records(const checkpoint::Archive& archive, uint count);

  ScratchPool pool_{device};
  Buffer<WallTerms> wall_terms_{device};
  DeviceColumns columns_;
  std::size_t scene_columns_ = columns_.size();
  Buffer<uint4> idle_column_{device};  // So that restoring accelerations needs no new memory.
  bool has_high_ids_ = false;
  float top_acceleration_ = 0;
  std::vector<Liquid> liquids_on_host_;
  tree::Extent extent_{};
  uint stored_ = 0;  // The removed included.
  std::size_t capacity_ = 0;
  std::uint64_t total_ = 0;
  std::uint64_t ids_ = 0;
  float top_speed_ = 0;
  tree::Octree tree_;
  std::unique_ptr<domain::Domain> domain_;
  Buffer<Visitor> visitors_{device};
  Buffer<uint> sorted_ids_{device};
  Buffer<uint> id_order_{device};
  Buffer<uint> spare_ids_{device};
  Buffer<uint> spare_order_{device};
};

}  // namespace octosph::sph
