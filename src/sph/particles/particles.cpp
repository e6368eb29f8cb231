#include "sph/particles/particles.h"

#include <algorithm>
#include <cmath>

#include "octosph/error.h"
#include "sph/particles/copy_records.h"
#include "sph/particles/edit_particles.h"
#include "sph/particles/list_ids.h"
#include "sph/particles/look_ahead.h"
#include "sph/particles/measure_records.h"
#include "sph/particles/set_accelerations.h"
#include "sph/particles/set_viscosity.h"

namespace octosph::sph {
namespace {

constexpr double GROWTH = 1.25;

// The first growth is for the halo, which then changes little.
constexpr double GROWTH_ON_RANKS = 1.06;

// Among so many, only one in several walks the tree to look ahead.
constexpr uint MANY_PARTICLES = 100'000;
constexpr uint WALKING_STRIDE = 4;

}  // namespace

Particles::Particles(Device& device, Ranks& ranks, const Coordinates& coordinates, const FirstParticles& start,
                     std::span<const Liquid> liquids, TreeBuilder builder)
    : device(device),
      ranks(ranks),
      space(coordinates.space()),
      columns_(start.columns, device),
      tree_(device, builder) {
  if (ranks.are_several()) domain_ = std::make_unique<domain::Domain>(device, ranks, space);
  set_liquids(liquids);
  make_room(std::max(start.count(), 1u));
  carry_high_ids(ranks.sum(std::uint64_t(start.count())) > NARROW_IDS);
  start.for_each_part(coordinates, [this](const HostColumns& part, std::uint64_t first_id) {
    store(part, first_id, {0, part.front().size()});
    take_in(tree::extent_of(part[CELLS.column]));
  });
  join_first_particles();
}

// All arrays have one capacity, since they trade places. It grows in leaps, so that it seldom has to.
void Particles::make_room(uint added) {
  if (stored_ + added <= capacity_) return;
  const std::size_t capacity =
      capacity_ == 0 ? added : std::size_t((domain_ ? GROWTH_ON_RANKS : GROWTH) * (stored_ + added));
  for (Buffer<uint4>& column : columns_) {
    Scratch<uint4> larger = pool_.lend<uint4>(capacity);
    device.run(CopyRecords{.first_target = 0, .sources = column.data(), .targets = larger.data()}, stored_);
    column.swap(larger.bits());
  }
  wall_terms_.reserve(capacity);
  surroundings.reserve(capacity);
  capacity_ = capacity;
}

void Particles::append(std::size_t column, const Buffer<uint4>& records, uint added) {
  device.run(CopyRecords{.first_target = stored_, .sources = records.data(), .targets = columns_[column].data()},
             added);
}

void Particles::carry_high_ids(bool carries) {
  if (carries == std::exchange(has_high_ids_, carries)) return;
  if (carries) {
    Buffer<uint4>& zeros = columns_.emplace_back(device);
    zeros.reserve(capacity_);
    zeros.clear(stored_);
  }
  columns_[scene_columns_].swap(columns_.back());
  if (!carries) columns_.pop_back();
}

void Particles::store(const HostColumns& given, std::uint64_t first_id, Ranks::Part part) {
  const HostColumns widened = has_high_ids_ ? with_wide_ids(given, first_id, scene_columns_) : HostColumns(0);
  const HostColumns& added = has_high_ids_ ? widened : given;
  const auto size = uint(part.size());
  make_room(size);
  Scratch<uint4> uploaded = borrow<uint4>();
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    uploaded.bits().assign(std::span(added[column]).subspan(part.first, size));
    append(column, uploaded.bits(), size);
  }
  extent_.count += size;
  stored_ += size;
}

void Particles::take_in(const tree::Extent& more) {
  if (more.count == 0) return;
  extent_.low = total_ == 0 ? more.low : min(extent_.low, more.low);
  extent_.high = total_ == 0 ? more.high : max(extent_.high, more.high);
  total_ += more.count;
}

void Particles::add(const HostColumns& added) {
  const tree::Extent more = tree::extent_of(added[CELLS.column]);
  if (more.count == 0) return;
  carry_high_ids(has_high_ids_ || ids_ + more.count > NARROW_IDS);
  store(added, ids_, ranks.part_of(more.count));
  take_in(more);
  ids_ += more.count;
}

void Particles::add(const DeviceColumns& added, uint added_count) {
  make_room(added_count);
  for (std::size_t column = 0; column < columns_.size(); ++column) append(column, added[column], added_count);
  extent_.count += added_count;
  stored_ += added_count;
  total_ += added_count;
  ids_ += added_count;
  measure();
}

void Particles::bring_back(const HostColumns& particles) {
  const std::size_t added = particles[CELLS.column].size();
  measure();
  if (stored_ + added > capacity_) sort();
  store(particles, 0, {0, added});
  take_in(tree::extent_of(particles[CELLS.column]));
}

void Particles::edit(const DeviceColumns& given, uint change) {
  run(EditParticles{.change = change,
                    .id_order = id_order(),
                    .given_cells = given.of(CELLS),
                    .given_locals = given.of(LOCALS),
                    .given_velocities = given.of(VELOCITIES)});
  measure();
}

void Particles::measure() {
  run(MeasureRecords{}, stored_);
  after_move(device.take_totals());
}

void Particles::set_liquids(std::span<const Liquid> changed) {
  liquids_on_host_.assign(changed.begin(), changed.end());
  liquids.assign(changed);
}

void Particles::renew_viscosity(uint material) { run(SetViscosity{.material = material}); }

void Particles::give_viscosities(HostColumns& waiting) const {
  for (std::size_t i = 0; i < waiting.front().size(); ++i) {
    const uint material = material_in(std::bit_cast<Attributes>(waiting[ATTRIBUTES.column][i]));
    uint4& bits = waiting[VELOCITIES.column][i];
    bits = std::bit_cast<uint4>(with_viscosity_of(liquids_on_host_[material], std::bit_cast<Velocity>(bits)));
  }
}

void Particles::carry_accelerations(bool carries) {
  if (carries == has_accelerations()) return;
  if (carries) {
    idle_column_.reserve(capacity_);
    columns_.emplace_back(device).swap(idle_column_);
  } else {
    idle_column_.swap(columns_.back());
    columns_.pop_back();
  }
}

void Particles::set_accelerations(const DeviceColumns& given) {
  const uint* order = id_order();
  carry_accelerations(true);
  run(SetAccelerations{.id_order = order, .given = given.of(VELOCITIES), .accelerations = of(accelerations())});
  top_acceleration_ = device.take_totals().float_maximum(0);
}

float Particles::after_move(const Totals& totals) {
  const auto cell_from = [&](int slot) {
    return int3(totals.maximum[slot], totals.maximum[slot + 1], totals.maximum[slot + 2]);
  };
  after_removal(totals.sum[REMOVED_SUM]);
  if (total_ > 0) {
    extent_.low = -cell_from(LOW_CELL_MAXIMUM);
    extent_.high = cell_from(HIGH_CELL_MAXIMUM);
  }
  return top_speed_ = totals.float_maximum(SPEED_MAXIMUM);
}

// On several ranks, each learns its own count from the sort.
void Particles::after_removal(double removed) {
  total_ -= std::llround(removed);
  if (!domain_) extent_.count = uint(total_);
}

uint Particles::next_id(const HostColumns& waiting, double wanted) const {
  const std::uint64_t id = ids_ + waiting.front().size();
  if (double(waiting.front().size()) + wanted > NARROW_IDS || double(id) + wanted > MOST_IDS)
    throw Error("the emitters and openings would add more particles than there are ids");
  return uint(id);
}

float Particles::push(const Push& push) {
  run(PushLiquid{.push = push});
  return device.take_totals().float_maximum(CLOSING_SPEED_MAXIMUM);
}

void Particles::with_records(const std::function<void(const tree::ParticleRecords&)>& use) {
  Scratch<uint4> spare = borrow<uint4>();
  Scratch<uint4> second_spare = borrow<uint4>();
  use({.stored = stored_,
       .cells = columns_[CELLS.column],
       .locals = columns_[LOCALS.column],
       .others = std::span<Buffer<uint4>>(columns_).subspan(LOCALS.column + 1),
       .spare = spare.bits(),
       .second_spare = &second_spare.bits()});
}

void Particles::sort() {
  if (domain_)
    sort_among_ranks();
  else
    with_records([this](const tree::ParticleRecords& records) { tree_.build(space, extent_, records); });
  stored_ = count();
  ++tree_builds;
}

void Particles::look_ahead(float dt) {
  if (const float move = top_speed_ * dt; !(move >= UNSEEN_MOVE && move < LONGEST_MOVE)) return;
  run(LookAhead{.dt = dt, .count = count(), .stride = total() > MANY_PARTICLES ? WALKING_STRIDE : 1});
  if (domain_) meet_visitors(dt);
}

const uint* Particles::id_order() {
  if (has_high_ids_) throw Error("the ids have outgrown the 32 bits of these arrays; read a frame instead");
  if (count() == 0) return nullptr;
  for (Buffer<uint>* buffer : {&sorted_ids_, &id_order_, &spare_ids_, &spare_order_}) buffer->reserve(capacity_);
  run(ListIds{.ids = sorted_ids_.data(), .indices = id_order_.data()});
  device.sort_pairs(sorted_ids_, id_order_, spare_ids_, spare_order_, count(), 32);
  return id_order_.data();
}

}  // namespace octosph::sph
