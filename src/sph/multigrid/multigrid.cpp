#include "sph/multigrid/multigrid.h"

#include <bit>
#include <cmath>

#include "sph/multigrid/integrate_elements.h"
#include "sph/multigrid/list_elements.h"
#include "sph/multigrid/mark_elements.h"
#include "sph/multigrid/restrict_rows.h"
#include "sph/multigrid/shared_levels.h"

namespace octosph::sph {

Multigrid::Multigrid(Particles& particles, uint worlds) : particles_(particles) {
  if (domain::Decomposition* decomposition = particles.decomposition())
    levels_ = std::make_unique<SharedLevels>(device_, particles.ranks, *decomposition);
  else
    levels_ = std::make_unique<Levels>(device_, worlds);
}

void Multigrid::build(const Local* pressures, const Row* rows) {
  pressures_ = pressures;
  rows_ = rows;
  order_ = particles_.curve_order();
  levels_->reserve(std::bit_width(particles_.capacity()) / 2 + 2);
  list_first_level();
  levels_->make_room_on_first();
  run(IntegrateElements{.pressures = pressures_,
                        .elements = first().elements.data(),
                        .stiffnesses = first().stiffnesses.data(),
                        .magnitudes = first().spare.data()},
      first().count);
  levels_->complete(particles_.extent().high - particles_.extent().low);
}

void Multigrid::list_first_level() {
  const tree::Extent& extent = particles_.extent();
  const auto around = [](int period, int low, int high) { return low == 0 && high == period - 1 ? period : 0; };
  const int3 period = particles_.space.period;
  // Nothing varies across a plane, as along a period of one element.
  const bool is_planar = particles_.space.planar != 0;
  const LevelShape shape{
      .low = extent.low,
      .level = 1,
      .period = {around(period.x, extent.low.x, extent.high.x), around(period.y, extent.low.y, extent.high.y),
                 is_planar ? 2 : around(period.z, extent.low.z, extent.high.z)},
      .has_order = uint(order_ != nullptr)};
  owners_.reserve(particles_.capacity());
  uint* marks = particles_.tree().spare_words()[0];
  particles_.run(MarkElements{.shape = shape, .count = extent.count, .order = order_, .rows = rows_, .marks = marks});
  device_.timed("Scan", [&] { device_.exclusive_scan(marks, extent.count); });
  const Levels::Level& level = levels_->start(shape, uint(std::lround(device_.take_totals().sum[0])));
  run(ListElements{
      .count = extent.count, .element_count = level.count, .numbers = marks, .elements = level.elements.data()});
}

void Multigrid::solve() {
  run(
      RestrictRows{
          .pressures = pressures_, .elements = first().elements.data(), .right_sides = first().right_sides.data()},
      first().count);
  levels_->solve();
}

}  // namespace octosph::sph
