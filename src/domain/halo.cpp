#include "domain/halo.h"

#include "domain/mark_borders.h"

namespace octosph::domain {
namespace {

constexpr double SPARE_CHUNKS = 0.125;

}  // namespace

void Halo::find(const uint4* cells, uint count) {
  own_ = count;
  decomposition_.route_copies(cells, count, 0, routes_);
  borders_.reserve(chunk_count(count), SPARE_CHUNKS);
  device_.run(MarkBorders{.count = count, .copies_before = decomposition_.routed_before(), .marks = borders_.data()},
              chunk_count(count));
}

// A pass only reads these arrays, but the room past the rank's own records is the halo's.
void Halo::start(std::span<const void* const> arrays) {
  std::vector<Field> fields;
  for (const void* array : arrays) {
    const auto* records = static_cast<const uint4*>(array);
    if (records != nullptr) fields.push_back({.source = records, .target = const_cast<uint4*>(records) + own_});
  }
  routes_.start(fields);
}

}  // namespace octosph::domain
