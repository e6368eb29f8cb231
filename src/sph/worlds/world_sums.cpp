#include "sph/worlds/world_sums.h"

#include "sph/worlds/sum_by_world.h"

namespace octosph::sph {
namespace {

constexpr uint IDS_PER_LANE = 256;

}  // namespace

Terms* WorldSums::terms() {
  const uint ids = worlds_.ids_each * worlds_.count();
  terms_.reserve(std::max(ids, 1u));  // A buffer that a pass may write has to exist.
  if (particles_.count() < ids) terms_.clear(ids);
  return terms_.data();
}

std::vector<Totals> WorldSums::take_totals() {
  if (!worlds_.is_batch()) return {particles_.take_totals()};
  const uint lanes = (worlds_.ids_each + IDS_PER_LANE - 1) / IDS_PER_LANE;
  const uint count = lanes * worlds_.count();
  partial_sums_.reserve(count);
  particles_.device.run(
      SumByWorld{
          .ids_each = worlds_.ids_each, .lanes = lanes, .terms = terms_.data(), .partial_sums = partial_sums_.data()},
      count);
  Totals common = particles_.device.take_totals();
  common.sum = {};
  std::vector<Totals> totals(worlds_.count(), common);
  const std::vector<Terms> parts = partial_sums_.read(count);
  for (uint lane = 0; lane < count; ++lane) {
    for (uint slot = 0; slot < TERMS; ++slot) totals[lane / lanes].sum[slot] += parts[lane].at[slot];
  }
  return totals;
}

}  // namespace octosph::sph
