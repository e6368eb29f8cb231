#include "fill/cut_fluids.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/bounds.h"
#include "fill/shared_lists.h"
#include "fill/solid_surfaces.h"
#include "geometry/disjoint_sets.h"
#include "scene/points.h"

namespace octosph::fill {
namespace {

constexpr double most_cut_samples = 50'000;

// A smaller part is a few particles that the lattice left in a fold.
constexpr std::size_t least_part = 8;

// In cells. A ray might slip through a sheet from any nearer to it.
constexpr double sample_clearance = 0.01;
constexpr Vec3 askew_nudge{0.07, 0.23, 0.13};

// A cell's key has 21 bits for each axis. A fluid that is longer wraps around, which can only lose samples.
constexpr std::int64_t row_stride = 1 << 21;

/// One particle of each cell of a grid.
struct CellSamples {
  std::vector<Vec3> points;
  std::vector<std::int64_t> keys;
  std::unordered_map<std::int64_t, std::uint32_t> by_key;

  /// A cell keeps the first that it is given.
  void add(std::int64_t key, Vec3 point) {
    if (!by_key.emplace(key, static_cast<std::uint32_t>(points.size())).second) return;
    points.push_back(point);
    keys.push_back(key);
  }
};

CellSamples sample_by_cell(std::span<const Vec3> particles, const Box& bounds, const SolidSurfaces& sheets,
                           double cell) {
  CellSamples samples;
  const Vec3 corner = padded(bounds, cell / 2).min;
  const auto is_on_sheet = [&](Vec3 point) { return sheets.touches(padded({point, point}, sample_clearance * cell)); };
  for (Vec3 point : particles) {
    std::int64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      key = key * row_stride + static_cast<std::int64_t>((point - corner)[axis] / cell) % (row_stride / 2);
    }
    if (samples.by_key.contains(key)) continue;
    // A whole layer may lie on a sheet, and without it the two sides would not be neighbors.
    if (is_on_sheet(point)) point += askew_nudge * cell;
    if (!is_on_sheet(point)) samples.add(key, point);
  }
  return samples;
}

CellSamples samples_of_all(CellSamples own, Ranks& ranks) {
  if (!ranks.are_several()) return own;
  const std::vector<std::int64_t> keys = ranks.join(own.keys);
  const std::vector<Vec3> points = ranks.join(own.points);
  CellSamples all;
  for (std::size_t sample = 0; sample < keys.size(); ++sample) all.add(keys[sample], points[sample]);
  return all;
}

/// Joins neighboring samples that see each other, and returns a sheet that is left between two large parts.
std::optional<std::size_t> cutting_sheet(const CellSamples& samples, SolidSurfaces& sheets) {
  struct Cut {
    std::uint32_t from;
    std::uint32_t to;
    std::size_t sheet;
  };
  std::vector<Cut> cuts;
  geometry::DisjointSets parts(samples.points.size());
  for (std::uint32_t from = 0; from < samples.points.size(); ++from) {
    for (int neighbor = 14; neighbor < 27; ++neighbor) {  // Each pair once.
      const std::int64_t step =
          ((neighbor / 9 - 1) * row_stride + neighbor / 3 % 3 - 1) * row_stride + neighbor % 3 - 1;
      const auto found = samples.by_key.find(samples.keys[from] + step);
      if (found == samples.by_key.end() || parts.root(from) == parts.root(found->second)) continue;
      if (const auto sheet = sheets.solid_between(samples.points[from], samples.points[found->second])) {
        cuts.push_back({from, found->second, *sheet});
      } else {
        parts.merge(found->second, from);
      }
    }
  }
  std::vector<std::size_t> sizes(samples.points.size());
  for (std::uint32_t sample = 0; sample < sizes.size(); ++sample) ++sizes[parts.root(sample)];
  for (const auto& [from, to, sheet] : cuts) {
    const std::uint32_t one = parts.root(from);
    const std::uint32_t other = parts.root(to);
    if (one != other && std::min(sizes[one], sizes[other]) >= least_part) return sheet;
  }
  return std::nullopt;
}

}  // namespace

void warn_of_cut_fluids(const Scene& scene, SceneShapes& shapes, const Layout& layout, const Warner& warn) {
  std::vector<std::size_t> open;
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    if (!std::holds_alternative<Mesh>(solid.shape.geometry) || solid.ground || solid.is_free()) continue;
    if (shapes.interior(solid.shape, solid_key(index), MeshInterior::Sheets::ignored)->has_sheet())
      open.push_back(index);
  }
  if (open.empty()) return;
  SolidSurfaces sheets(layout.surfaces, open);
  for (std::size_t fluid = 0; fluid < scene.fluids.size(); ++fluid) {
    const std::vector<Vec3>& particles = layout.particles[fluid];
    const std::uint64_t count = layout.count_of(fluid);
    const Box bounds = bounds_of_all(bounds_of(particles), *layout.ranks);
    if (count == 0 || !sheets.touches(bounds)) continue;
    // Particles off a lattice leave cells of one spacing empty.
    const bool is_lattice = !scene.fluids[fluid].random && !scene::has_points(scene.fluids[fluid]);
    const double spacings = std::max(is_lattice ? 1.0 : 1.5, std::cbrt(double(count) / most_cut_samples));
    const CellSamples samples =
        samples_of_all(sample_by_cell(particles, bounds, sheets, spacings * scene.spacing), *layout.ranks);
    const auto sheet = cutting_sheet(samples, sheets);
    if (!sheet) continue;
    warn(fluid_key(fluid),
         R"(is cut in two by the open sheet {}, and is filled on both sides; give the sheet "ground": true to fill )"
         R"(nothing under it, or make it a "container" that the fluid names with "inside")",
         solid_name(scene, *sheet));
  }
}

}  // namespace octosph::fill
