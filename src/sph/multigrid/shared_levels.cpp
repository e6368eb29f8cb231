#include "sph/multigrid/shared_levels.h"

#include "sph/multigrid/ghost_passes.h"
#include "sph/particles/copy_records.h"

namespace octosph::sph {
namespace {

constexpr double SPARE_GHOSTS = 0.125;

}  // namespace

uint SharedLevels::find_ghosts(std::size_t index) {
  if (index >= fine_levels()) return 0;
  while (ghosts_.size() <= index) ghosts_.emplace_back(device_, ranks_);
  const Level& level = levels_[index];
  auto& [routes, own_cells, cells] = ghosts_[index];
  own_cells.reserve(level.count, SPARE_GHOSTS);
  device_.run(PlaceElements{.shape = level.shape, .elements = level.elements.data(), .cells = own_cells.data()},
              level.count);
  decomposition_.route_copies(own_cells.data(), level.count, level.shape.level, routes);
  cells.reserve(routes.arrivals(), SPARE_GHOSTS);
  routes.send({.source = own_cells.data(), .target = cells.data()});
  return routes.arrivals();
}

void SharedLevels::link_ghosts(std::size_t index) {
  if (index >= fine_levels()) return;
  const Level& level = levels_[index];
  device_.run(LinkGhosts{.shape = level.shape,
                         .stretches = decomposition_.stretches(),
                         .count = level.count,
                         .ghost_count = ghosts_[index].routes.arrivals(),
                         .elements = level.elements.data(),
                         .ghost_cells = ghosts_[index].cells.data(),
                         .neighbors = level.neighbors.data()},
              level.count * NEIGHBORHOOD);
}

void SharedLevels::renew_ghosts(std::size_t index, Corners* values) {
  if (index >= fine_levels()) return;
  ghosts_[index].routes.send({.source = reinterpret_cast<const uint4*>(values),
                              .target = reinterpret_cast<uint4*>(values + levels_[index].count),
                              .records_each = sizeof(Corners) / sizeof(uint4)});
}

template <class Part>
std::vector<Part> SharedLevels::gathered_sums(const Buffer<Part>& own_parts) {
  std::vector<Part> parts = own_parts.read(part_counts_[ranks_.rank()]);
  device_.timed("Ranks", [&] { parts = ranks_.join(parts, part_counts_); });
  std::vector<Part> sums(gathered_.first().count);
  for (std::size_t part = 0; part < parts.size(); ++part)
    std::ranges::transform(sums[wholes_[part]].at, parts[part].at, sums[wholes_[part]].at, std::plus{});
  return sums;
}

// The ranks lie along the curve, so an element's parts are consecutive.
void SharedLevels::complete(int3 span) {
  Levels::complete(span);
  const Level& own = levels_[fine_levels()];
  std::vector<Element> parts = own.elements.read(own.count);
  device_.timed("Ranks", [&] {
    part_counts_ = ranks_.gather(std::uint64_t(own.count));
    parts = ranks_.join(parts, part_counts_);
  });
  std::vector<Element> elements;
  wholes_.clear();
  for (const Element& part : parts) {
    if (elements.empty() || !is_same_place(elements.back().at, part.at))
      elements.push_back({.at = part.at, .leaf = uint(elements.size())});
    wholes_.push_back(elements.back().leaf);
  }

  Level& whole = gathered_.start(own.shape, uint(elements.size()));
  whole.elements.assign(elements);
  gathered_.make_room_on_first();
  const std::vector<Stiffness> stiffnesses = gathered_sums(own.stiffnesses);
  std::vector<Corners> magnitudes(stiffnesses.size());
  std::ranges::transform(stiffnesses, magnitudes.begin(), magnitudes_of);
  whole.stiffnesses.assign(stiffnesses);
  whole.spare.assign(magnitudes);
  gathered_.complete(span);
}

void SharedLevels::solve_top(std::size_t index) {
  Level& own = levels_[index];
  Level& whole = gathered_.first();
  whole.right_sides.assign(gathered_sums(own.right_sides));
  gathered_.solve();
  if (own.count == 0) return;
  const uint first = wholes_[ranks_.sum_before(part_counts_)];
  device_.run(CopyRecords{.sources = reinterpret_cast<const uint4*>(whole.solutions.data() + first),
                          .targets = reinterpret_cast<uint4*>(own.solutions.data())},
              own.count * uint(sizeof(Corners) / sizeof(uint4)));
}

}  // namespace octosph::sph
