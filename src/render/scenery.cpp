#include "render/scenery.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "render/color_scale.h"
#include "render/rasterize.h"

namespace octosph::rendering {
namespace {

constexpr Color sky_top{247, 249, 252};
constexpr Color sky_bottom{222, 229, 238};
constexpr Color stone{200, 196, 190};
constexpr Color wood{214, 170, 122};
constexpr Color steel{128, 138, 152};
constexpr Color pale_glass{230, 237, 245};

constexpr float solid_line_opacity = 170;
constexpr float sink_line_opacity = 56;

// The tiles keep their place in the world, so they would slide over a solid that moves.
constexpr double no_tiles = HUGE_VAL;

// Depths closer than this share are one surface.
constexpr float depth_slack = 1e-4f;

float lighting(Vec3 normal) { return 0.5f + 0.5f * static_cast<float>(dot(normal, {to_lamp.x, to_lamp.y, to_lamp.z})); }

// A faint chequer on a large level facet, which would otherwise give no hint of where it lies.
class FloorTiles {
 public:
  FloorTiles(const View& view, const ShadedFacet& facet, double size) : view_(view), size_(size) {
    const Vec3 area = cross(facet.corners[1] - facet.corners[0], facet.corners[2] - facet.corners[0]) / 2;
    is_floor_ = std::abs(view.up.height_of(view.turn_to_world(area))) > std::max(0.99 * length(area), 4 * size * size);
  }

  [[nodiscard]] float shade(std::size_t sample, float depth) const {
    if (!is_floor_) return 1;
    const Vec3 ray = view_.up.upright(view_.turn_to_world(view_.ray(sample)));
    const Vec3 tile = (view_.up.upright(view_.eye) + ray * depth) / size_;
    const bool dark = std::fmod(std::floor(tile.x) + std::floor(tile.z), 2) != 0;
    // Toward the horizon the tiles fade before they become too small to draw.
    const double samples_high = size_ * view_.focal / depth * std::abs(ray.y) / length(ray);
    return static_cast<float>(1 + (dark ? -0.014 : 0.014) * std::clamp(samples_high / 16 - 0.25, 0.0, 1.0));
  }

 private:
  const View& view_;
  double size_;
  bool is_floor_;
};

void draw_opaque(Scenery& scenery, const View& view, const SolidInView& solid, Color color, double tile_size) {
  for (const ShadedFacet& facet : solid.facets) {
    const FloorTiles tiles(view, facet, tile_size);
    rasterize_facet(view, facet, [&](std::size_t sample, float depth, Vec3 normal) {
      if (depth >= scenery.opaque_depths[sample]) return;
      Overlay& overlay = scenery.overlays[sample];
      if (overlay.line_depth > depth) overlay = {overlay.glass_depth, empty_depth, overlay.glass_opacity, 0};
      scenery.opaque_depths[sample] = scenery.depths[sample] = depth;
      pack(color * (0.36f + 0.76f * lighting(normal)) * tiles.shade(sample, depth), scenery.colors[sample].data());
    });
  }
}

// `farthest` is scratch space, zero before and after.
void draw_glass(Scenery& scenery, const View& view, const SolidInView& solid, double tile_size,
                std::vector<float>& farthest) {
  for (const ShadedFacet& facet : solid.facets) {
    rasterize_facet(view, facet, [&](std::size_t sample, float depth, Vec3 normal) {
      farthest[sample] = std::max(farthest[sample], depth);
      Overlay& overlay = scenery.overlays[sample];
      if (depth * (1 + depth_slack) >= overlay.glass_depth) return;
      overlay.glass_depth = depth * (1 + depth_slack);
      overlay.glass_opacity = static_cast<std::uint8_t>(14 + 30 * (1 - std::abs(normal.z)));
    });
  }
  for (const ShadedFacet& facet : solid.facets) {
    const FloorTiles tiles(view, facet, tile_size);
    rasterize_facet(view, facet, [&](std::size_t sample, float depth, Vec3 normal) {
      if (farthest[sample] == 0 || depth < farthest[sample] * (1 - depth_slack)) return;
      farthest[sample] = 0;
      if (depth * (1 - depth_slack) > scenery.depths[sample]) return;
      scenery.depths[sample] = depth;
      std::uint8_t* color = scenery.colors[sample].data();
      pack(mix(unpack(color), pale_glass * (0.78f + 0.24f * lighting(normal)) * tiles.shade(sample, depth), 0.8f),
           color);
    });
  }
}

void draw_outline(Scenery& scenery, const View& view, const SolidInView& solid, double spacing, float opacity) {
  const double thickness = std::max(1.5, view.height / 600.0);
  // A line is brought forward, so that neither its own faces nor the spheres that touch them cut it.
  const auto forward = static_cast<float>(1 - 3 * thickness / view.focal);
  for (const auto& ends : solid.outline) {
    rasterize_line(view, ends, thickness, [&](std::size_t sample, float depth, float coverage) {
      if (depth * forward > scenery.opaque_depths[sample]) return;
      Overlay& overlay = scenery.overlays[sample];
      overlay.line_depth = std::min(overlay.line_depth, depth * forward - static_cast<float>(0.1 * spacing));
      overlay.line_opacity = std::max(overlay.line_opacity, static_cast<std::uint8_t>(opacity * coverage));
    });
  }
}

struct Shown {
  SolidInView solid;
  bool is_glass;
  Color color;
};

void draw_solids(Scenery& scenery, const View& view, const std::vector<Shown>& all, double tile_size, double spacing) {
  for (const auto& [solid, is_glass, color] : all) {
    if (!is_glass) draw_opaque(scenery, view, solid, color, tile_size);
  }
  std::vector<float> farthest(std::ranges::any_of(all, &Shown::is_glass) ? view.size() : 0);
  for (const Shown& shown : all) {
    if (shown.is_glass) draw_glass(scenery, view, shown.solid, tile_size, farthest);
    draw_outline(scenery, view, shown.solid, spacing, solid_line_opacity);
  }
}

Scenery empty_sky(const View& view) {
  Scenery scenery{std::vector<PackedColor>(view.size()), std::vector<float>(view.size(), empty_depth),
                  std::vector<float>(view.size(), empty_depth), std::vector<Overlay>(view.size())};
  for (int row = 0; row < view.height; ++row) {
    PackedColor sky;
    pack(mix(sky_top, sky_bottom, static_cast<float>(row) / view.height), sky.data());
    std::fill_n(&scenery.colors[view.index(0, row)], view.width, sky);
  }
  return scenery;
}

void apply_overlays(Scenery& scenery) {
  for (std::size_t sample = 0; sample < scenery.overlays.size(); ++sample) {
    const Overlay& overlay = scenery.overlays[sample];
    if (overlay.line_opacity == 0 && overlay.glass_depth >= scenery.depths[sample]) continue;
    std::uint8_t* color = scenery.colors[sample].data();
    // Outlines show through pale faces, at half strength.
    const Color seen = overlay.over(unpack(color), scenery.depths[sample]);
    const bool behind = overlay.line_depth >= scenery.depths[sample];
    pack(behind ? mix(seen, ink, overlay.line_opacity / 510.0f) : seen, color);
  }
}

}  // namespace

SceneryRenderer::SceneryRenderer(const View& view, const Scene& scene, const StageSet& set, const Frame& first)
    : view_(view), spacing_(scene.spacing), lines_(set.lines) {
  std::vector<Shown> fixed;
  for (std::size_t index = 0; index < set.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    SolidFeatures features = find_features(set.solids[index]);
    const bool glass = is_glass(scene, set, index, features, first);
    if (moves(solid)) {
      moving_.push_back({index, set.centers.at(index), std::move(features), glass});
    } else {
      fixed.push_back({seen_in(view, features), glass, stone});
    }
  }
  for (const geometry::TriangleMesh& nozzle : set.nozzles)
    fixed.push_back({seen_in(view, find_features(nozzle)), false, steel});

  Scenery scenery = empty_sky(view);
  draw_solids(scenery, view, fixed, round_step(0.8 * view.target_depth * view.height / view.focal), spacing_);
  for (const geometry::TriangleMesh& sink : set.sinks) {
    draw_outline(scenery, view, seen_in(view, find_features(sink)), spacing_, sink_line_opacity);
  }
  if (moving_.empty() && lines_.empty()) apply_overlays(scenery);
  fixed_ = std::make_shared<Scenery>(std::move(scenery));
}

std::shared_ptr<const Scenery> SceneryRenderer::scenery_of(const Frame& frame) const {
  if (moving_.empty() && lines_.empty()) return fixed_;
  std::vector<Shown> posed;
  for (const auto& [index, center, features, is_glass] : moving_) {
    posed.push_back({seen_in(view_, features, placement_of(index, center, frame.poses)), is_glass, wood});
  }
  for (const DrawnLine& line : lines_)
    posed.push_back({seen_in(view_, find_features(line.surface(frame.poses))), false, steel});
  auto scenery = std::make_shared<Scenery>(*fixed_);
  draw_solids(*scenery, view_, posed, no_tiles, spacing_);
  apply_overlays(*scenery);
  return scenery;
}

}  // namespace octosph::rendering
