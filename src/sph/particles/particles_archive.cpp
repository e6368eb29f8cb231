#include <algorithm>
#include <cmath>

#include "sph/particles/copy_records.h"
#include "sph/particles/digest_records.h"
#include "sph/particles/particles.h"

namespace octosph::sph {
namespace {

constexpr std::string_view TOP_ACCELERATION_SECTION = "particles.top_acceleration";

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
void check_records(const HostColumns& columns, const tree::Extent& extent, std::span<const Liquid> liquids,
                   std::uint64_t ids, std::optional<std::size_t> high_ids, const auto& section_of) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    checkpoint::Archive::require(columns[column].size() == extent.count, section_of(column));
  }
  const auto require_of_all = [&]<class Type>(CarriedField<Type> field, const auto& is_possible) {
    const auto holds = [&](uint4 bits) { return is_possible(std::bit_cast<Type>(bits)); };
    checkpoint::Archive::require(std::ranges::all_of(columns[field.column], holds), section_of(field.column));
  };
  std::vector<std::uint64_t> taken_ids;
  require_of_all(CELLS, [&](Cell cell) {
    taken_ids.push_back(high_ids ? wide_id(cell.id, columns[*high_ids][taken_ids.size()]) : cell.id);
    return lies_between(extent.low, cell.index, extent.high) && cell.id != REMOVED && taken_ids.back() < ids;
  });
  std::ranges::sort(taken_ids);
  checkpoint::Archive::require(std::ranges::adjacent_find(taken_ids) == taken_ids.end(), section_of(CELLS.column));
  require_of_all(LOCALS, [](Local local) { return std::isfinite(local.pressure); });
  require_of_all(VELOCITIES, [](Velocity velocity) { return std::isfinite(length(velocity.value)); });
  require_of_all(ATTRIBUTES, [&](Attributes own) {
    return material_in(own) < liquids.size() && liquids[material_in(own)].inverse_mass > 0;
  });
  for (std::size_t column = FIXED_SECTIONS.size(); column < columns.size(); ++column) {
    if (column == high_ids) continue;
    require_of_all(CarriedField<Scalars>{column}, [](Scalars own) { return std::isfinite(length(own.values)); });
  }
}

}  // namespace

std::vector<uint4> Particles::digests_of(const Buffer<uint4>& records) {
  const uint size = (count() + RECORDS_TO_A_DIGEST - 1) / RECORDS_TO_A_DIGEST;
  Scratch<uint4> digests = borrow<uint4>();
  device.run(DigestRecords{.count = count(), .records = records.data(), .digests = digests.data()}, size);
  return ranks.join(digests.bits().read(size));
}

std::string Particles::section_of(std::size_t column) const {
  if (column < FIXED_SECTIONS.size()) return FIXED_SECTIONS[column];
  if (column == high_id_column()) return "particles.high_ids";
  if (column == accelerations().column) return "particles.accelerations";
  return "particles.scalars." + std::to_string(column - FIXED_SECTIONS.size());
}

// It may outlive the device. Only CUDA has such memory of its own.
DeviceArray Particles::copy_of(const Buffer<uint4>& records) {
  DeviceArray copy{
      .data = {}, .count = count(), .columns = 4, .number = Number::uint32, .cuda_device = device.cuda_device()};
  if (copy.cuda_device) {
    copy.data = device.allocate_shared(std::max(count(), 1u) * sizeof(uint4));
    device.run(CopyRecords{.sources = records.data(), .targets = static_cast<uint4*>(copy.data.get())}, count());
  } else {
    const auto on_host = std::make_shared<std::vector<uint4>>(records.read(count()));
    copy.data = {on_host, on_host->data()};
  }
  return copy;
}

void Particles::save_records(checkpoint::Archive& archive) {
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (archive.is_snapshot()) {
      archive.keep(section_of(column), copy_of(columns_[column]));
    } else if (archive.digests()) {
      std::vector<uint4> digests = digests_of(columns_[column]);
      archive.records(section_of(column), digests);
    } else {
      columns_[column].read_bytes(archive.add_section(section_of(column), count() * sizeof(uint4)));
    }
  }
  if (archive.is_snapshot()) device.synchronize_shared();
}

void Particles::restore_records(checkpoint::Archive& archive, const tree::Extent& extent, std::uint64_t total) {
  HostColumns stored(columns_.size());
  for (std::size_t column = 0; column < columns_.size(); ++column) archive.records(section_of(column), stored[column]);
  archive.require(ids_ <= MOST_IDS, "particles.ids");
  archive.require(total == 0 || (fits(space, extent.low) && fits(space, extent.high)), "particles.extent");
  check_records(stored, extent, liquids_on_host_, ids_, high_id_column(),
                [this](std::size_t column) { return section_of(column); });
  stored_ = 0;
  make_room(extent.count);
  for (std::size_t column = 0; column < columns_.size(); ++column) columns_[column].assign(stored[column]);
}

// They lie on this device's card, or else on the host.
void Particles::restore_kept_records(const checkpoint::Archive& archive, uint count) {
  stored_ = 0;
  make_room(count);
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    const DeviceArray& kept = archive.kept(section_of(column));
    const auto* records = static_cast<const uint4*>(kept.data.get());
    if (kept.cuda_device)
      device.run(CopyRecords{.sources = records, .targets = columns_[column].data()}, count);
    else
      columns_[column].assign({records, count});
  }
}

void Particles::serialize(checkpoint::Archive& archive) {
  tree::Extent extent = extent_;
  std::array ends{&extent.low.x, &extent.low.y, &extent.low.z, &extent.high.x, &extent.high.y, &extent.high.z};
  archive.each("particles.extent", ends, [](int* end) -> int& { return *end; });
  std::uint64_t total = total_;
  archive("particles.count", total);
  archive.require(ranks.part_of(total).size() < REMOVED, "particles.count");
  extent.count = uint(ranks.part_of(total).size());
  if (domain_) domain_->decomposition.serialize(archive);
  archive("particles.ids", ids_);
  carry_high_ids(ids_ > NARROW_IDS);
  carry_accelerations(archive.lists(TOP_ACCELERATION_SECTION, has_accelerations()));
  if (has_accelerations()) {
    archive(TOP_ACCELERATION_SECTION, top_acceleration_);
    archive.require(top_acceleration_ >= 0, TOP_ACCELERATION_SECTION);
  }
  if (!archive.restores()) return save_records(archive);

  archive.is_snapshot() ? restore_kept_records(archive, extent.count) : restore_records(archive, extent, total);
  extent_ = extent;
  total_ = total;
  stored_ = extent.count;
  sort();
  top_speed_ = 0;  // The next step is known, so there is no looking ahead.
}

}  // namespace octosph::sph
