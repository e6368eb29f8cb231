#include "run/drawn_liquid.h"

#include <cmath>

#include "core/fields.h"
#include "render/shutter.h"
#include "run/frame_pieces.h"

namespace octosph::runner {
namespace {

// An emptier block would be drawn as a bump on the surface.
constexpr double LEAST_BLOCK_FILL = 0.25;

constexpr double LEAST_SPACINGS_IN_A_PERIOD = 4;

// A hash of its place, since space has no bounds.
std::uint64_t number_of_block(Vec3 position, double width) {
  std::uint64_t number = 0;
  for (int axis = 0; axis < 3; ++axis) {
    number = (number + std::uint64_t(std::int64_t(std::floor(position[axis] / width)))) * 0x9e3779b97f4a7c15U;
    number ^= number >> 29U;
  }
  return number;
}

// Of each run of particles: the mean of a field that can be interpolated, and else the first particle's value.
template <class Array>
Array means_over(std::span<const Ranks::Part> runs, const FieldInfo& field, const Array& values) {
  Array means;
  for (const auto [first, end] : runs) {
    auto& mean = means.emplace_back(values[first]);
    for (int part = 0; field.is_interpolated && part < COMPONENTS_IN<Array>; ++part) {
      double sum = 0;
      for (std::uint64_t i = first; i < end; ++i) sum += double(component(values[i], part));
      component(mean, part) = NumberIn<Array>(sum / double(end - first));
    }
  }
  return means;
}

}  // namespace

DrawnLiquid::DrawnLiquid(Ranks& ranks, const Scene& scene, std::uint64_t particles, std::uint64_t most)
    : ranks_(ranks), scene_(scene) {
  if (!scene.output.images || !scene.output.surface.empty()) return;
  const double excess = double(particles) / double(std::max(most, ranks.part_of(particles, ranks.count() - 1).size()));
  double width = std::ceil(std::pow(excess, 1.0 / scene.dimensions));
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    if (const std::optional<Interval>& period = scene.periodic[axis])
      width = std::min(width, (period->max - period->min) / (LEAST_SPACINGS_IN_A_PERIOD * scene.spacing));
  }
  width_ = std::max(int(width), 1);
}

Frame DrawnLiquid::on_first(const Frame& piece) const {
  if (!scene_.output.images && scene_.output.surface.empty()) return rendering::without_liquid(piece);
  Frame whole = width_ > 1 ? join_pieces_on_first(ranks_, merged(piece)) : join_pieces_on_first(ranks_, piece);
  if (width_ > 1) sort_by_id(whole);
  return whole;
}

// With its block's number as its wide id, each particle comes to lie beside the others of that block.
Frame DrawnLiquid::merged(Frame own) const {
  own.wide_ids.clear();
  for (const Vec3 position : own.positions) own.wide_ids.push_back(number_of_block(position, width_ * scene_.spacing));
  sort_by_id(own);
  IdRanges(ranks_, own).redistribute(own);

  const double least = LEAST_BLOCK_FILL * std::pow(width_, scene_.dimensions);
  std::vector<Ranks::Part> blocks;
  for (std::size_t first = 0, end = 0; first < own.size(); first = end) {
    while (end < own.size() && own.id(end) == own.id(first)) ++end;
    if (double(end - first) >= least) blocks.push_back({first, end});
  }
  own.wide_ids.clear();
  for_each_field(own, [&](const FieldInfo& field, auto& values) {
    if (!values.empty()) values = means_over(blocks, field, values);
  });
  return own;
}

}  // namespace octosph::runner
