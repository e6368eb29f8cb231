#include "fill/random_fill.h"

#include <random>
#include <utility>

#include "core/bounds.h"

namespace octosph::fill {
namespace {

/// Blocks of one size that cover the region closely, so that few darts miss even a sparse one.
std::vector<geometry::Block> cover(const geometry::Region& region) {
  std::vector<geometry::Block> blocks{region.hull()};
  if (region.kind() == geometry::Region::Kind::box) return blocks;
  for (int halvings = 0; halvings < 90 && !blocks.empty() && blocks.size() < 4096; ++halvings) {
    // Lengths that differ by rounding alone must pick the same axis wherever the shape lies.
    const Vec3 size = blocks[0].size;
    const int axis = longest_axis({size.x * 1.0002, size.y * 1.0001, size.z});
    std::vector<geometry::Block> halves;
    for (geometry::Block half : blocks) {
      half.size[axis] /= 2;
      if (region.side_of(half) != geometry::Side::outside) halves.push_back(half);
      half.corner += half.axes[axis] * half.size[axis];
      if (region.side_of(half) != geometry::Side::outside) halves.push_back(half);
    }
    blocks = std::move(halves);
  }
  return blocks;
}

}  // namespace

std::optional<std::vector<Vec3>> random_points(const geometry::Region& region, const RandomFill& fill,
                                               const Ranks& ranks) {
  const std::vector<geometry::Block> blocks = cover(region);
  std::mt19937_64 generator(fill.seed);
  const auto uniform = [&] { return static_cast<double>(generator() >> 11U) * 0x1p-53; };
  const Ranks::Part own = ranks.part_of(fill.count);
  std::vector<Vec3> points;
  points.reserve(own.size());
  for (std::uint64_t darts = 0, hits = 0; hits < fill.count; ++darts) {
    if (blocks.empty() || darts > 100'000 + 1000 * hits) return std::nullopt;
    const geometry::Block& block = blocks[generator() % blocks.size()];
    const Vec3 point = block.at({uniform() * block.size.x, uniform() * block.size.y, uniform() * block.size.z});
    if (region.side_of({point}) != geometry::Side::inside) continue;
    if (hits >= own.first && hits < own.end) points.push_back(point);
    ++hits;
  }
  return points;
}

}  // namespace octosph::fill
