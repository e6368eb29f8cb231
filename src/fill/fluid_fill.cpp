#include "fill/fluid_fill.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fill/layout.h"
#include "scene/problem.h"
#include "scene/up.h"

namespace octosph::fill {

FluidFill::FluidFill(const Scene& scene, std::size_t index)
    : scene_(scene), fluid_(scene.fluids[index]), key_(fluid_key(index)) {}

Region FluidFill::container(SceneShapes& shapes) const {
  const auto solid = std::ranges::find(scene_.solids, fluid_.inside, &Solid::name);
  if (solid == scene_.solids.end()) throw scene::scene_error(scene_, key_ + ".inside", "names no solid");
  return shapes.enclosed_region(solid->shape, solid_key(static_cast<std::size_t>(solid - scene_.solids.begin())));
}

std::vector<std::pair<Box, std::string>> FluidFill::limits(const Box& everywhere, double shift) const {
  std::vector<std::pair<Box, std::string>> boxes;
  if (scene_.bounds) boxes.emplace_back(*scene_.bounds, "the scene's bounds");
  if (fluid_.level) {
    const scene::Up up = scene::up_of(scene_.gravity);
    Box& below = boxes.emplace_back(everywhere, "the space under its \"level\"").first;
    (up.sign > 0 ? below.max : below.min)[up.axis] = *fluid_.level;
  }
  for (int axis = 0; axis < scene_.dimensions; ++axis) {
    const std::optional<Interval>& period = scene_.periodic[axis];
    if (!period) continue;
    Box& slab = boxes.emplace_back(everywhere, fmt::format("the period in {}", "xyz"[axis])).first;
    slab.min[axis] = period->min - shift * scene_.spacing;
    slab.max[axis] = period->max - shift * scene_.spacing;
  }
  return boxes;
}

std::vector<bool> FluidFill::leave_out(std::vector<Vec3>& points, const NamedObstacles& blockers, Ranks& ranks) {
  const std::uint64_t count = ranks.sum(std::uint64_t(points.size()));
  Culling culling = cull(points, blockers.obstacles);
  keep_only(points, culling.kept);
  const std::uint64_t kept = ranks.sum(std::uint64_t(points.size()));
  if (kept == 0 && count > 0) {
    for (std::uint64_t& lost : culling.losses) lost = ranks.sum(lost);
    const auto worst = std::max_element(culling.losses.begin(), culling.losses.end());
    why_empty_ = fmt::format("it {} {}", *worst == count ? "all lies" : "is all left out, most for lying",
                             blockers.places[static_cast<std::size_t>(worst - culling.losses.begin())]);
  }
  left_out_ += static_cast<double>(count - kept);
  return std::move(culling.kept);
}

std::string FluidFill::too_many(double count, std::uint64_t limit) {
  const std::string amount = count < 1e15 ? fmt::format("{:.0f}", count) : fmt::format("{:.3g}", count);
  return fmt::format("brings the scene to about {} particles, but memory holds at most {}", amount, limit);
}

void keep_only(std::vector<Vec3>& items, const std::vector<bool>& kept) {
  std::size_t count = 0;
  for (std::size_t item = 0; item < items.size(); ++item) {
    if (kept[item]) items[count++] = items[item];
  }
  items.resize(count);
}

}  // namespace octosph::fill
