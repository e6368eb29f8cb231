// How the particles are shared among ranks.
#include <array>

#include "sph/particles/particles.h"

namespace octosph::sph {

Totals Particles::over_ranks(const Totals& own) {
  if (!domain_) return own;
  Totals all;
  device.timed("Ranks", [&] {
    for (const Totals& part : ranks.gather(own)) {
      std::ranges::transform(all.sum, part.sum, all.sum.begin(), std::plus{});
      std::ranges::transform(all.maximum, part.maximum, all.maximum.begin(), std::ranges::max);
    }
  });
  return all;
}

// Each rank has made some of the first particles.
void Particles::join_first_particles() {
  const tree::Extent own = std::exchange(extent_, {});
  total_ = 0;
  for (const tree::Extent& part : ranks.gather(own)) take_in(part);
  extent_.count = own.count;
  ids_ = total_;
}

// Every array keeps its order, so the result does not depend on which rank had a particle before.
void Particles::send_to_owners() {
  domain::Routes& routes = domain_->routes;
  domain_->decomposition.route_to_owners(extent_, total_, columns_[CELLS.column].data(), stored_, routes);
  make_room(routes.arrivals() - std::min(routes.arrivals(), stored_));
  Scratch<uint4> arrived = borrow<uint4>();
  for (Buffer<uint4>& column : columns_) {
    domain_->decomposition.move_to_owners({.source = column.data(), .target = arrived.data()}, stored_, routes);
    column.swap(arrived.bits());
  }
  // Nearly all change ranks at the start, and few after that.
  if (routes.departures() > stored_ / 2) routes.release_memory();
  stored_ = extent_.count = routes.arrivals();
}

void Particles::sort_among_ranks() {
  send_to_owners();
  const domain::Decomposition& decomposition = domain_->decomposition;
  with_records(
      [&](const tree::ParticleRecords& records) { tree_.sort(decomposition.extent_to_sort(count()), records); });

  domain::Halo& halo = domain_->halo;
  halo.find(columns_[CELLS.column].data(), count());
  make_room(halo.count());
  halo.renew(std::array<const void*, 2>{of(CELLS), of(LOCALS)});
  tree_.add_halo(decomposition.extent_to_sort(halo.count()), columns_[CELLS.column].data() + count());
  with_records([&](const tree::ParticleRecords& records) { tree_.list_neighbors(space, records, count(), records); });
}

// A rank's fast particles may be about to meet another's liquid, however far off that is.
void Particles::meet_visitors(float dt) {
  const uint slots = std::min(count(), MOST_VISITORS);
  visitors_.reserve(std::size_t(MOST_VISITORS) * ranks.count());
  run(
      PickVisitors{
          .dt = dt, .stretch = count() / std::max(slots, 1u), .rank = ranks.rank(), .visitors = visitors_.data()},
      slots);
  std::vector<Visitor> visitors = visitors_.read(slots);
  std::erase_if(visitors, [](const Visitor& visitor) { return visitor.rank == NO_VISITOR; });
  device.timed("Ranks", [&] { visitors = ranks.join(visitors); });
  std::erase_if(visitors, [this](const Visitor& visitor) { return visitor.rank == ranks.rank() || count() == 0; });
  visitors_.assign(visitors);
  run(MeetVisitors{.dt = dt, .count = count(), .visitors = visitors_.data()},
      uint(visitors.size()) * TRIES_BY_A_VISITOR);
}

}  // namespace octosph::sph
