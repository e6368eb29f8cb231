#include "sph/workspace.h"

#include "sph/copy_records.h"

namespace octosph {
namespace {

constexpr double GROWTH = 1.25;

}  // namespace

Workspace::Workspace(Device& device, const Space& space, const Particles& particles, TreeBuilder builder)
    : device(device), space(space), extent(extent_of(particles[CELLS])), stored(0), tree(device, builder) {
  reserve(std::max(extent.count, 1u));
  for (int records = 0; records < CARRIED_COUNT; ++records) carried[records].assign(particles[records]);
  stored = extent.count;
}

// All records have one capacity, since they trade places.
void Workspace::reserve(std::size_t particles) {
  for (Buffer<uint4>& records : carried) {
    trials.reserve(particles);
    device.run(CopyRecords{0, records.data(), trials.data()}, stored);
    records.swap(trials);
  }
  for (Buffer<uint4>* scratch : {&trials, &loads, &walls, &lacks}) scratch->reserve(particles);
  equations.reserve(particles);
}

void Workspace::add(const Particles& particles) {
  const Extent added = extent_of(particles[CELLS]);
  if (added.count == 0) return;
  if (stored + added.count > capacity()) reserve(std::size_t(GROWTH * (stored + added.count)));
  for (int records = 0; records < CARRIED_COUNT; ++records) {
    trials.assign(particles[records]);
    device.run(CopyRecords{stored, trials.data(), carried[records].data()}, added.count);
  }
  stored += added.count;
  extent.low = count() == 0 ? added.low : min(extent.low, added.low);
  extent.high = count() == 0 ? added.high : max(extent.high, added.high);
  extent.count += added.count;
}

void Workspace::build_tree() {
  tree.build(space, extent, {stored, carried[CELLS], carried[PLACES], std::span(carried).subspan(PLACES + 1), trials});
  stored = count();
  ++tree_builds;
}

}  // namespace octosph
