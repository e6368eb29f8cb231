#include "fill/narrow_places.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "scene/nozzle.h"
#include "scene/openings.h"
#include "scene/plane.h"

namespace octosph::fill {
namespace {

constexpr std::size_t most_listed = 4;
constexpr double narrow_ids = 0x1p32 - 1;
constexpr double rounding_allowance = 1e-6;

// In spacings.
constexpr double narrow_nozzle = 4;
constexpr double accurate_nozzle = 8;

// From the validation case `orifice`, as docs/validation.md gives it.
constexpr double ample_gap = 16;        // In spacings.
constexpr int ample_gap_shortfall = 4;  // In percent.

/// To two digits, so that advice still holds as it is printed.
double rounded_down(double spacing) {
  const double digit = std::pow(10.0, std::floor(std::log10(spacing)) - 1);
  return std::floor(spacing / digit + rounding_allowance) * digit;
}

/// To a tenth of a spacing or better.
std::string place_text(Vec3 place, double spacing) {
  const double digit = std::pow(10.0, std::floor(std::log10(spacing)) - 1);
  for (int axis = 0; axis < 3; ++axis) place[axis] = std::round(place[axis] / digit) * digit + 0.0;
  return fmt::format("[{:.12g}, {:.12g}, {:.12g}]", place.x, place.y, place.z);
}

/// There is a width for each `noun` in the scene's `list`.
void warn_of_widths(std::span<const double> widths, std::string_view list, std::string_view noun,
                    std::string_view at_stake, const Warner& warn) {
  const double spacing = warn.scene.spacing;
  std::size_t narrow = 0;
  for (std::size_t index = 0; index < widths.size(); ++index) {
    const double width = widths[index];
    if (width / spacing >= narrow_nozzle - rounding_allowance || ++narrow > most_listed) continue;
    warn(fmt::format("{}.{}", list, index),
         "the {} is only {:.3g} m across, or {:.2g} spacings, too narrow for a true {}; a spacing of {:.2g} or less "
         "would do",
         noun, width, width / spacing, at_stake, rounded_down(width / accurate_nozzle));
  }
  if (narrow > most_listed) {
    warn(list, "{} {}s in all are too narrow; a spacing of {:.2g} or less would do", narrow, noun,
         rounded_down(std::ranges::min(widths) / accurate_nozzle));
  }
}

}  // namespace

void refuse_huge_nozzles(const Scene& scene, std::uint64_t particle_limit) {
  for (std::size_t index = 0; index < scene.emitters.size(); ++index) {
    const Emitter& emitter = scene.emitters[index];
    double layer = scene::slab_share(scene) * scene::nozzle_area(emitter) / (scene.spacing * scene.spacing);
    // A slot still takes one row, however thin it is.
    if (emitter.size) layer = std::max(layer, std::ranges::max(*emitter.size) / scene.spacing);
    if (layer <= static_cast<double>(particle_limit)) continue;
    throw scene::scene_error(
        scene, emitter_key(index) + (emitter.size ? ".size" : ".radius"),
        fmt::format("one layer of the nozzle has {:.3g} particles, but memory holds at most {}; check "
                    "the spacing, and that the nozzle is in meters",
                    layer, particle_limit));
  }
}

void warn_of_nozzles(const Scene& scene, const Warner& warn) {
  std::vector<double> widths;
  double volume = 0;
  for (const Emitter& emitter : scene.emitters) {
    volume += scene::emitted_volume(emitter, scene.duration);
    widths.push_back(scene::narrowest_width(emitter));
  }
  warn_of_widths(widths, "emitters", "nozzle", "jet and volume", warn);
  if (const double count = scene::slab_share(scene) * volume / std::pow(scene.spacing, 3); count > narrow_ids) {
    warn("emitters", "would emit {:.3g} particles over the duration, so their ids would outgrow 32 bits", count);
  }
}

void warn_of_openings(const Scene& scene, const Warner& warn) {
  std::vector<double> widths;
  widths.reserve(scene.openings.size());
  for (const Opening& opening : scene.openings)
    widths.push_back(scene::narrowest_width(scene::outline_of(opening, scene)));
  warn_of_widths(widths, "openings", "opening", "flow", warn);
}

void warn_of_gaps(const Scene& scene, std::span<const Gap> gaps, const Warner& warn) {
  for (const auto& [first, second, place, width] : gaps.first(std::min(gaps.size(), most_listed))) {
    const std::string walls =
        first == second ? "in " + solid_name(scene, first)
                        : fmt::format("between {} and {}", solid_name(scene, first), solid_name(scene, second));
    warn(solid_key(second),
         "a gap {} near {} is only {:.3g} m wide, or {:.2g} spacings, too narrow for liquid to flow as it should; a "
         "spacing of {:.2g} would put {} particles across it, and a hole of that many passes about {} % too little",
         walls, place_text(scene::is_planar(scene) ? scene::in_plane(place) : place, scene.spacing), width,
         width / scene.spacing, rounded_down(width / ample_gap), ample_gap, ample_gap_shortfall);
  }
  if (gaps.size() > most_listed) {
    warn("solids", "at least {} gaps in all are too narrow; the others are no narrower than these", gaps.size());
  }
}

}  // namespace octosph::fill
