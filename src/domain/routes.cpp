#include "domain/routes.h"

#include <bit>

#include "domain/route_passes.h"

namespace octosph::domain {
namespace {

constexpr double SPARE_ROOM = 0.125;

}  // namespace

Routes::Pairs Routes::room_for(uint pairs) {
  for (Buffer<uint>* buffer : {&destinations_, &items_, &spare_destinations_, &spare_items_})
    buffer->reserve(pairs, SPARE_ROOM);
  return {destinations_.data(), items_.data()};
}

void Routes::plan(uint pairs) {
  const auto count = uint(ranks_.count());
  if (pairs > 0) {
    device_.timed("Sort", [&] {
      device_.sort_pairs(destinations_, items_, spare_destinations_, spare_items_, pairs, int(std::bit_width(count)));
    });
  }
  starts_.reserve(count + 1);
  device_.run(FindRouteStarts{.count = pairs, .ranks = destinations_.data(), .starts = starts_.data()}, count + 1);
  starts_.read_into(leaving_, count + 1);

  std::vector<std::uint64_t> counts(count);
  for (uint rank = 0; rank < count; ++rank) counts[rank] = leaving_.count_of(int(rank));
  device_.timed("Ranks", [&] { counts = ranks_.swap_counts(std::move(counts)); });
  arriving_.assign(1, 0);
  for (const std::uint64_t coming : counts) arriving_.push_back(arriving_.back() + uint(coming));
}

std::size_t Routes::records_each() const {
  std::size_t records = 0;
  for (const Field& field : fields_) records += field.records_each;
  return records;
}

void Routes::start(std::span<const Field> fields) {
  fields_.assign(fields.begin(), fields.end());
  pack();
  device_.timed("Ranks", [&] { post(); });
  const int own = ranks_.rank();
  for (const auto& [source, target, each] : fields_) {
    device_.run(PickRecords{.records_each = each,
                            .items = items_.data() + leaving_[own],
                            .sources = source,
                            .targets = target + std::size_t(each) * arriving_[own]},
                leaving_.count_of(own));
  }
}

void Routes::pack() {
  const int own = ranks_.rank();
  outgoing_.reserve(records_each() * leaving_.others(own), SPARE_ROOM);
  uint4* next = outgoing_.data();
  for (const Field& field : fields_) {
    for (const auto& [first, end] : {std::pair{0u, leaving_[own]}, std::pair{leaving_[own + 1], leaving_.back()}}) {
      device_.run(PickRecords{.records_each = field.records_each,
                              .items = items_.data() + first,
                              .sources = field.source,
                              .targets = next},
                  end - first);
      next += std::size_t(field.records_each) * (end - first);
    }
  }
}

void Routes::post() {
  const int own = ranks_.rank();
  const uint4* outgoing = outgoing_.data();
  uint4* incoming = nullptr;
  if (passes_through_host()) {
    outgoing_.read_into(outgoing_on_host_, records_each() * leaving_.others(own));
    incoming_on_host_.resize(records_each() * arriving_.others(own));
    outgoing = outgoing_on_host_.data();
    incoming = incoming_on_host_.data();
  } else {
    device_.synchronize_shared();
  }
  const auto context = device_.hold_context();
  for (const Field& field : fields_) {
    const std::size_t each = field.records_each;
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      if (rank == own) continue;
      const uint4* target = incoming != nullptr ? incoming + each * arriving_.among_others(rank, own)
                                                : field.target + each * arriving_[rank];
      ranks_.receive({rank, target, each * arriving_.count_of(rank) * sizeof(uint4)});
      ranks_.send(
          {rank, outgoing + each * leaving_.among_others(rank, own), each * leaving_.count_of(rank) * sizeof(uint4)});
    }
    outgoing += each * leaving_.others(own);
    if (incoming != nullptr) incoming += each * arriving_.others(own);
  }
}

void Routes::finish() {
  device_.timed("Ranks", [&] {
    const auto context = device_.hold_context();
    ranks_.await_messages();
    if (passes_through_host()) unpack();
  });
}

void Routes::unpack() {
  const int own = ranks_.rank();
  incoming_.reserve(incoming_on_host_.size(), SPARE_ROOM);
  incoming_.assign(incoming_on_host_);
  const uint4* next = incoming_.data();
  for (const Field& field : fields_) {
    const std::size_t each = field.records_each;
    for (const auto& [first, end] : {std::pair{0u, arriving_[own]}, std::pair{arriving_[own + 1], arriving_.back()}}) {
      device_.run(PickRecords{.records_each = field.records_each,
                              .items = nullptr,
                              .sources = next,
                              .targets = field.target + each * first},
                  end - first);
      next += each * (end - first);
    }
  }
}

}  // namespace octosph::domain
