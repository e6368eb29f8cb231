#include <algorithm>
#include <cmath>

#include "sph/particles/digest_records.h"
#include "sph/particles/particles.h"

namespace octosph::sph {
namespace {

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
                   std::uint64_t ids) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    checkpoint::Archive::require(columns[column].size() == extent.count, section_of(column));
  }
  const auto require_of_all = [&]<class Type>(CarriedField<Type> field, const auto& is_possible) {
    const auto holds = [&](uint4 bits) { return is_possible(std::bit_cast<Type>(bits)); };
    checkpoint::Archive::require(std::ranges::all_of(columns[field.column], holds), section_of(field.column));
  };
  std::vector<uint> taken_ids;
  require_of_all(CELLS, [&](Cell cell) {
    taken_ids.push_back(cell.id);
    return lies_between(extent.low, cell.index, extent.high) && cell.id < ids;
  });
  std::ranges::sort(taken_ids);
  checkpoint::Archive::require(std::ranges::adjacent_find(taken_ids) == taken_ids.end(), section_of(CELLS.column));
  require_of_all(LOCALS, [](Local local) { return std::isfinite(local.pressure); });
  require_of_all(VELOCITIES, [](Velocity velocity) { return std::isfinite(length(velocity.value)); });
  require_of_all(ATTRIBUTES, [&](Attributes own) {
    return material_in(own) < liquids.size() && liquids[material_in(own)].inverse_mass > 0;
  });
  for (std::size_t column = FIXED_SECTIONS.size(); column < columns.size(); ++column) {
    require_of_all(CarriedField<Scalars>{column}, [](Scalars own) { return std::isfinite(length(own.values)); });
  }
}

}  // namespace

std::vector<uint4> Particles::digests_of(const Buffer<uint4>& records) {
  const uint size = (count() + RECORDS_TO_A_DIGEST - 1) / RECORDS_TO_A_DIGEST;
  Scratch<uint4> digests = borrow<uint4>();
  device.run(DigestRecords{.count = count(), .records = records.data(), .digests = digests.data()}, size);
  return digests.bits().read(size);
}

void Particles::serialize(checkpoint::Archive& archive) {
  tree::Extent extent = extent_;

  std::array ends{&extent.low.x, &extent.low.y, &extent.low.z, &extent.high.x, &extent.high.y, &extent.high.z};
  archive.each("particles.extent", ends, [](int* end) -> int& { return *end; });
  archive("particles.count", extent.count);
  archive("particles.ids", ids_);

  HostColumns stored(columns_.size());
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    if (archive.restores()) {
      archive.records(section_of(column), stored[column]);
    } else if (archive.digests()) {
      stored[column] = digests_of(columns_[column]);
      archive.records(section_of(column), stored[column]);
    } else {
      columns_[column].read_bytes(archive.add_section(section_of(column), count() * sizeof(uint4)));
    }
  }
  if (!archive.restores()) return;

  archive.require(ids_ <= REMOVED, "particles.ids");
  archive.require(extent.count == 0 || (fits(space, extent.low) && fits(space, extent.high)), "particles.extent");
  check_records(stored, extent, liquids.read(liquids.capacity()), ids_);
  stored_ = 0;
  make_room(extent.count);
  for (std::size_t column = 0; column < columns_.size(); ++column) columns_[column].assign(stored[column]);
  extent_ = extent;
  stored_ = extent.count;
  sort();

  top_speed_ = 0;  // The next step is known, so there is no looking ahead.
}

}  // namespace octosph::sph
