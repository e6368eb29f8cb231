#include "tree/curve_sort.h"

#include <bit>

#include "tree/curve_keys.h"

namespace octosph::tree {

void CurveSort::sort(const Extent& extent, const Buffer<uint4>& cells, uint stored, Buffer<uint>& order) {
  if (hilbert_.capacity() == 0) hilbert_.assign(hilbert_table());
  for (Buffer<uint>* buffer : {&keys_, &order, &spare_keys_, &spare_order_}) buffer->reserve(cells.capacity());
  const auto sort_by = [&](uint first_level, uint levels) {
    device_.run(CurveKeys{.extent = extent,
                          .first_level = first_level,
                          .levels = levels,
                          .hilbert = hilbert_.data(),
                          .cells = cells.data(),
                          .order = order.data(),
                          .keys = keys_.data()},
                stored);
    const int bits = levels == 0 ? 1 : 3 * int(levels);
    device_.timed("Sort", [&] { device_.sort_pairs(keys_, order, spare_keys_, spare_order_, stored, bits); });
  };
  const int3 span = extent.high - extent.low;
  const auto depth = uint(std::bit_width(uint(span.x | span.y | span.z | 1)));
  for (uint level = 0; level < depth; level += LEVELS_PER_KEY) sort_by(level, min(LEVELS_PER_KEY, depth - level));
  if (extent.count < stored) sort_by(depth, 0);
}

}  // namespace octosph::tree
