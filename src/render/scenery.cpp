#include "render/scenery.h"

#include <algorithm>
#include <cmath>
#include <variant>

#include "render/color_scale.h"
#include "render/rasterize.h"
#include "render/solid_features.h"

namespace octosph {
namespace {

constexpr Color sky_top{247, 249, 252};
constexpr Color sky_bottom{222, 229, 238};
constexpr Color stone{200, 196, 190};
constexpr Color pale_glass{230, 237, 245};

// Depths closer than this share are one surface.
constexpr float depth_slack = 1e-4f;

float lighting(Vec3 normal) { return 0.5f + 0.5f * static_cast<float>(dot(normal, {to_lamp.x, to_lamp.y, to_lamp.z})); }

// A faint chequer on a large level facet, which would otherwise give no hint of where it lies.
class FloorTiles {
 public:
  FloorTiles(const View& view, const Facet& facet, double size) : view_(view), size_(size) {
    const Vec3 area = cross(facet.corners[1] - facet.corners[0], facet.corners[2] - facet.corners[0]) / 2;
    is_floor_ = std::abs(view.turn_to_world(area).y) > std::max(0.99 * length(area), 4 * size * size);
  }

  [[nodiscard]] float shade(std::size_t sample, float depth) const {
    if (!is_floor_) return 1;
    const Vec3 ray = view_.turn_to_world(view_.ray(sample));
    const Vec3 tile = (view_.eye + ray * depth) / size_;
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

void draw_opaque(Scenery& scenery, const View& view, const SolidFeatures& solid, double tile_size) {
  for (const Facet& facet : solid.facets) {
    const FloorTiles tiles(view, facet, tile_size);
    rasterize_facet(view, facet, [&](std::size_t sample, float depth, Vec3 normal) {
      if (depth >= scenery.depths[sample]) return;
      scenery.opaque_depths[sample] = scenery.depths[sample] = depth;
      pack(stone * (0.36f + 0.76f * lighting(normal)) * tiles.shade(sample, depth), scenery.colors[sample].data());
    });
  }
}

// `farthest` is scratch space, zero before and after.
void draw_glass(Scenery& scenery, const View& view, const SolidFeatures& solid, double tile_size,
                std::vector<float>& farthest) {
  for (const Facet& facet : solid.facets) {
    rasterize_facet(view, facet, [&](std::size_t sample, float depth, Vec3 normal) {
      farthest[sample] = std::max(farthest[sample], depth);
      Overlay& overlay = scenery.overlays[sample];
      if (depth * (1 + depth_slack) >= overlay.glass_depth) return;
      overlay.glass_depth = depth * (1 + depth_slack);
      overlay.glass_opacity = static_cast<std::uint8_t>(14 + 30 * (1 - std::abs(normal.z)));
    });
  }
  for (const Facet& facet : solid.facets) {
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

void draw_outline(Scenery& scenery, const View& view, const SolidFeatures& solid, double spacing) {
  const double thickness = std::max(1.5, view.height / 600.0);
  // A line is brought forward, so that neither its own faces nor the spheres that touch them cut it.
  const auto forward = static_cast<float>(1 - 3 * thickness / view.focal);
  for (const auto& ends : solid.outline) {
    rasterize_line(view, ends, thickness, [&](std::size_t sample, float depth, float coverage) {
      if (depth * forward > scenery.opaque_depths[sample]) return;
      Overlay& overlay = scenery.overlays[sample];
      overlay.line_depth = std::min(overlay.line_depth, depth * forward - static_cast<float>(0.1 * spacing));
      overlay.line_opacity = std::max(overlay.line_opacity, static_cast<std::uint8_t>(170 * coverage));
    });
  }
}

}  // namespace

Scenery draw_scenery(const View& view, const Scene& scene, const std::vector<TriangleMesh>& solid_surfaces,
                     const Frame& first) {
  Scenery scenery{std::vector<PackedColor>(view.size()), std::vector<float>(view.size(), empty_depth),
                  std::vector<float>(view.size(), empty_depth), std::vector<Overlay>(view.size())};
  for (int row = 0; row < view.height; ++row) {
    PackedColor sky;
    pack(mix(sky_top, sky_bottom, static_cast<float>(row) / view.height), sky.data());
    std::fill_n(&scenery.colors[view.index(0, row)], view.width, sky);
  }

  const double tile_size = round_step(0.8 * view.target_depth * view.height / view.focal);
  std::vector<SolidFeatures> solids;
  std::vector<std::size_t> glass;
  for (std::size_t solid = 0; solid < solid_surfaces.size(); ++solid) {
    TriangleMesh in_view = solid_surfaces[solid];
    for (Vec3& vertex : in_view.vertices) vertex = view.from_world(vertex);
    solids.push_back(find_features(in_view));
    const bool from_file = std::holds_alternative<Mesh>(scene.solids[solid].shape.geometry);
    if (scene.solids[solid].container ||
        (from_file && (solids.back().has_rim || is_vessel(solid_surfaces[solid], first.positions)))) {
      glass.push_back(solid);
    } else {
      draw_opaque(scenery, view, solids.back(), tile_size);
    }
  }
  std::vector<float> farthest(view.size());
  for (const std::size_t solid : glass) draw_glass(scenery, view, solids[solid], tile_size, farthest);
  for (const SolidFeatures& solid : solids) draw_outline(scenery, view, solid, scene.spacing);

  for (std::size_t sample = 0; sample < view.size(); ++sample) {
    const Overlay& overlay = scenery.overlays[sample];
    std::uint8_t* color = scenery.colors[sample].data();
    // Outlines show through pale faces, at half strength.
    const Color seen = overlay.over(unpack(color), scenery.depths[sample]);
    const bool behind = overlay.line_depth >= scenery.depths[sample];
    pack(behind ? mix(seen, ink, overlay.line_opacity / 510.0f) : seen, color);
  }
  return scenery;
}

}  // namespace octosph
