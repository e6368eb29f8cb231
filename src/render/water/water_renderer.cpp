#include "render/water/water_renderer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "backend/process_limits.h"
#include "core/bounds.h"
#include "render/color_scale.h"
#include "render/planar_view.h"
#include "render/view.h"
#include "scene/nozzle.h"
#include "scene/plane.h"
#include "scene/terrain.h"

namespace octosph::rendering {
namespace {

// The floor lies just above a container's bottom, so that it is wet. In spacings.
constexpr double FLOOR_LIFT = 0.05;

constexpr double PIXELS_PER_FLOOR_TEXEL = 12;
constexpr int FLOOR_RIM_TEXELS = 14;

// Over the size of the liquid: blue-green for water, and then amber, red, green, violet and brown in turn.
constexpr Vec3 WATER_TINT{1.5, 0.42, 0.2};
constexpr std::array<Vec3, 5> OTHER_TINTS{{{0.3, 1.6, 9}, {0.5, 8, 7}, {6, 0.8, 5}, {2.5, 7, 0.8}, {4, 7, 12}}};

// In spacings: how much liquid a ray may be expected to cross. On terrain it spreads out.
double liquid_size(const Scene& scene, const Frame& first) {
  if (scene::is_planar(scene)) return DRAWN_LAYERS;
  return std::cbrt(double(first.size() + scene::expected_emission(scene) + 1)) / (scene::has_terrain(scene) ? 5 : 1);
}

std::vector<float3> absorptions_of(const Scene& scene, const Frame& first) {
  const double size = liquid_size(scene, first);
  std::vector<float3> absorptions;
  for (const Material& material : scene.materials) {
    const Vec3 tint = absorptions.empty() ? WATER_TINT : OTHER_TINTS[(absorptions.size() - 1) % OTHER_TINTS.size()];
    absorptions.push_back(float3_of(material.absorption ? *material.absorption * scene.spacing : tint / size));
  }
  return absorptions;
}

// The floor must hide no liquid that is still in the picture, and of solids only what is sunk into a container's
// bottom.
Box down_to_floor(const Scene& scene, const StageSet& set, const Frame& first, const Box& subject, scene::Up up) {
  Box whole = up.upright(subject);
  std::vector<Box> containers;
  std::vector<Box> others;
  for (std::size_t solid = 0; solid < set.solids.size(); ++solid) {
    if (scene.solids[solid].is_free()) continue;
    const bool sweeps = set.sweeps.contains(solid);
    (scene.solids[solid].container ? containers : others)
        .push_back(up.upright(sweeps ? set.sweeps.at(solid).bounds : bounds_of(set.surface_at(solid, first).vertices)));
  }
  double level = HUGE_VAL;
  for (const Box& container : containers) level = std::min(level, container.min.y);
  double lowest = level;
  for (const Box& solid : others) {
    const auto holds_it = [&](const Box& container) { return overlaps(padded(container, -scene.spacing), solid); };
    if (std::ranges::none_of(containers, holds_it)) level = std::min(level, solid.min.y);
    lowest = std::min(lowest, solid.min.y);
  }
  const bool stands = lowest <= whole.min.y + 0.5 * scene.spacing;
  whole.min.y = stands ? level + FLOOR_LIFT * scene.spacing : whole.min.y - 0.5 * longest_side(whole);
  return up.in_world(whole);
}

}  // namespace

WaterRenderer::WaterRenderer(const Scene& scene, const StageSet& set, const Frame& first, const Subject& subject,
                             std::unique_ptr<Device> device, int threads)
    : spacing_(scene.spacing),
      up_(scene::up_of(scene.gravity)),
      whole_(down_to_floor(scene, set, first, subject.whole, up_)),
      absorptions_(absorptions_of(scene, first)),
      shows_floor_(!scene::is_planar(scene)),
      threads_(threads),
      trees_(scene, set, first),
      device_(std::move(device)) {}

water::Floor WaterRenderer::floor_for(const water::Scale& scale, int pixels) const {
  const float3 low = min(scale(whole_.min), scale(whole_.max));
  const float3 high = max(scale(whole_.min), scale(whole_.max));
  const float size = water::greatest(high - low);
  const float3 shadow = water::to_sun() * ((low.y - high.y) / water::to_sun().y);
  const float3 first = low + min(shadow, water::all(0)) - 0.1f * size;
  const float3 sides = high + max(shadow, water::all(0)) + 0.1f * size - first;
  const auto texel = float(std::sqrt(sides.x * sides.z * PIXELS_PER_FLOOR_TEXEL / pixels));
  return {.level = low.y,
          .center = low,
          .tile = float(round_step(0.5 * size * spacing_) / spacing_),
          .haze_distance = shows_floor_ ? 7 * size : 1e-3f,
          .corner = {first.x - FLOOR_RIM_TEXELS * texel, low.y, first.z - FLOOR_RIM_TEXELS * texel},
          .texel = texel,
          .columns = int(sides.x / texel) + 2 * FLOOR_RIM_TEXELS,
          .rows = int(sides.z / texel) + 2 * FLOOR_RIM_TEXELS,
          .light = nullptr};
}

Picture WaterRenderer::draw(const Frame& frame, const Camera& camera, int width, int height) {
  const std::lock_guard lock(mutex_);
  const auto scale = water::Scale::around(camera.target, spacing_, up_);
  for (double reach = water::FARTHEST_LIQUID; !liquid_.take(frame, scale, reach, threads_);) reach /= 2;

  const View view(camera, width, height, up_);
  const water::Lens lens{.eye = scale(view.eye),
                         .right = scale.direction(view.right),
                         .down = scale.direction(view.down),
                         .forward = scale.direction(view.forward),
                         .focal = float(view.focal),
                         .width = width,
                         .height = height};
  const float ceiling = max(scale(whole_.min), scale(whole_.max)).y + float(longest_side(whole_) / spacing_);
  const water::Stage stage{{}, solids_.at(frame.poses, scale), floor_for(scale, width * height), ceiling};
  Picture picture = marcher_.draw(stage, liquid_, absorptions_, lens);
  backend::end_team_under_limit();
  return picture;
}

}  // namespace octosph::rendering
