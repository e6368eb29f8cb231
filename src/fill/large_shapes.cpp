#include "fill/large_shapes.h"

#include <algorithm>
#include <cmath>

#include "core/bounds.h"
#include "scene/nozzle.h"
#include "scene/openings.h"

namespace octosph::fill {
namespace {

constexpr double millimeter = 0.001;
constexpr double dwarfing_ratio = 20;

Box liquid_bounds(const Scene& scene, const Layout& layout) {
  Box liquid = layout.liquid_bounds();
  for (const Emitter& emitter : scene.emitters) {
    const double size =
        std::max(std::sqrt(scene::nozzle_area(emitter)), std::cbrt(scene::emitted_volume(emitter, scene.duration)));
    grow(liquid, padded({emitter.center, emitter.center}, size / 2));
  }
  for (const Opening& opening : scene.openings) {
    const double size = std::ranges::max(scene::nozzle_sides(scene::outline_of(opening, scene)));
    grow(liquid, padded({opening.center, opening.center}, size / 2));
  }
  return liquid;
}

/// A mesh that the scene enlarges is meant to be large.
bool may_be_in_millimeters(const Shape& shape) {
  const Vec3 scale = magnitudes(shape.scale);
  const double largest = scale[longest_axis(scale)];
  return std::holds_alternative<Mesh>(shape.geometry) && largest > millimeter && largest <= 1;
}

}  // namespace

bool dwarfs(double size, double scene_size, double spacing) {
  return size > dwarfing_ratio * scene_size && size * millimeter >= spacing;
}

void warn_of_large_shapes(const Scene& scene, SceneShapes& shapes, const Layout& layout, const Warner& warn) {
  const double liquid_size = longest_side(liquid_bounds(scene, layout)) + scene.spacing;
  const auto warn_of_units = [&](const std::string& key, double size) {
    warn(key, "is {:.4g} m across, while the liquid is only {:.4g} m; {}", size, liquid_size, units_hint);
  };
  const auto check_mesh = [&](const Shape& shape, const std::string& key) {
    if (!may_be_in_millimeters(shape)) return;
    const double size = longest_side(shapes.enclosed_region(shape, key).hull().bounds());
    if (dwarfs(size, liquid_size, scene.spacing)) warn_of_units(key, size);
  };
  for (std::size_t fluid = 0; fluid < scene.fluids.size(); ++fluid)
    check_mesh(scene.fluids[fluid].shape, fluid_key(fluid));
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    const double size = longest_side(bounds_of(layout.surfaces[solid].vertices));
    const double spacings = size / scene.spacing;
    const bool is_vast = size > 100 * liquid_size && spacings > 1e4;
    if (is_vast || (may_be_in_millimeters(scene.solids[solid].shape) && dwarfs(size, liquid_size, scene.spacing))) {
      warn_of_units(solid_key(solid), size);
    }
    if (spacings > 5e5) warn(solid_key(solid), "is {:.0f} spacings across; walls lose precision past 500000", spacings);
  }
  for (std::size_t sink = 0; sink < scene.sinks.size(); ++sink) check_mesh(scene.sinks[sink].shape, sink_key(sink));
}

}  // namespace octosph::fill
