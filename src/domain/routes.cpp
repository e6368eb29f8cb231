#include "domain/routes.h"

#include <bit>

#include "domain/route_passes.h"

namespace octosph::domain {
namespace {

constexpr double SPARE_ROOM = 0.125;

}  // namespace

Routes::Routes(Device& device, Ranks& ranks) : device_(device), ranks_(ranks) {
  if (!passes_through_host()) ranks.keep_context(device);
}

void Routes::release_memory() {
  for (Buffer<uint>* buffer : {&destinations_, &items_, &spare_destinations_, &spare_items_})
    Buffer<uint>(device_).swap(*buffer);
  for (Buffer<uint4>* buffer : {&outgoing_, &incoming_}) Buffer<uint4>(device_).swap(*buffer);
  for (auto* on_host : {&outgoing_on_host_, &incoming_on_host_}) {
    on_host->clear();
    on_host->shrink_to_fit();
  }
}

Routes::Pairs Routes::room_for(uint pairs) {
  for (Buffer<uint>* buffer : {&destinations_, &items_, &spare_destinations_, &spare_items_})
    buffer->reserve(pairs, SPARE_ROOM);
  return {destinations_.data(), items_.data()};
}

void Routes::plan(uint pairs, uint staying) {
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
  counts[ranks_.rank()] = staying;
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
}

void Routes::pack() {
  outgoing_.reserve(records_each() * departures(), SPARE_ROOM);
  uint4* next = outgoing_.data();
  for (const auto& [source, target, each] : fields_) {
    device_.run(PickRecords{.records_each = each, .items = items_.data(), .sources = source, .targets = next},
                departures());
    next += std::size_t(each) * departures();
  }
}

void Routes::post() {
  const int own = ranks_.rank();
  const uint4* outgoing = outgoing_.data();
  uint4* incoming = nullptr;
  if (passes_through_host()) {
    outgoing_.read_into(outgoing_on_host_, records_each() * departures());
    incoming_on_host_.resize(records_each() * arriving_.others(own));
    outgoing = outgoing_on_host_.data();
    incoming = incoming_on_host_.data();
  } else {
    device_.synchronize_shared();
  }
  for (const Field& field : fields_) {
    const std::size_t each = field.records_each;
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      if (rank == own) continue;
      const uint4* target = incoming != nullptr ? incoming + each * arriving_.among_others(rank, own)
                                                : field.target + each * arriving_[rank];
      ranks_.receive({rank, target, each * arriving_.count_of(rank) * sizeof(uint4)});
      ranks_.send({rank, outgoing + each * leaving_[rank], each * leaving_.count_of(rank) * sizeof(uint4)});
    }
    outgoing += each * departures();
    if (incoming != nullptr) incoming += each * arriving_.others(own);
  }
}

void Routes::finish() {
  device_.timed("Ranks", [&] {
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
