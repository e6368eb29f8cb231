#include "fill/layout.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "core/bounds.h"
#include "fill/containers.h"
#include "fill/cut_fluids.h"
#include "fill/hulls.h"
#include "fill/large_shapes.h"
#include "fill/narrow_places.h"
#include "fill/point_fill.h"
#include "fill/scene_shapes.h"
#include "fill/shape_fill.h"
#include "fill/shared_lists.h"
#include "fill/solid_obstacles.h"
#include "scene/points.h"
#include "scene/problem.h"

namespace octosph::fill {
namespace {

using Fills = std::vector<std::unique_ptr<FluidFill>>;

/// A clipped fluid's count is only an upper bound, so unless it is far over, the fill itself decides.
Fills planned_fills(const Scene& scene, SceneShapes& shapes, std::uint64_t particle_limit) {
  const auto limit = static_cast<double>(particle_limit);
  Fills fills;
  double total = 0;
  for (std::size_t fluid = 0; fluid < scene.fluids.size(); ++fluid) {
    if (scene::has_points(scene.fluids[fluid])) {
      fills.push_back(std::make_unique<PointFill>(scene, fluid, shapes, particle_limit));
    } else {
      fills.push_back(std::make_unique<ShapeFill>(scene, fluid, shapes));
    }
    const FluidFill& fill = *fills.back();
    const double count = fill.expected_count();
    const bool is_bound = fill.count_errs_high();
    if (total + (is_bound ? count / 8 : count) > limit) fill.refuse_count(total + count, particle_limit);
    if (!is_bound) total += count;
  }
  return fills;
}

/// Returns how many particles it left out.
std::uint64_t relieve_closed_containers(const Scene& scene, SceneShapes& shapes, std::span<const Obstacle> solids,
                                        Layout& layout, const Warner& warn) {
  std::uint64_t total = 0;
  const auto relieve = [&](const Region& region, std::span<const std::string> open, const std::string& key) {
    const std::optional<double> volume = closed_volume(scene, region, open);
    if (!volume) return;
    const auto [removed, too_many_points] =
        remove_overflow(scene, region, *volume, solids, layout.particles, *layout.ranks);
    if (too_many_points > 0) {
      warn(key, "is closed and holds {} more points than fit at this spacing, so the run may be unstable",
           too_many_points);
    }
    if (removed > 0)
      warn(key, "is closed and too full at this spacing, so its highest {} particles are left out", removed);
    total += removed;
  };
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    if (!solid.container) continue;
    const std::optional<Region> region = shapes.region(solid.shape, solid_key(index), MeshInterior::Sheets::ignored);
    if (region) relieve(*region, solid.open, solid_key(index));
  }
  if (const auto& [x, y, z] = scene.periodic; x && y && z) {
    relieve(Region(Shape{Box{{x->min, y->min, z->min}, {x->max, y->max, z->max}}}, scene.spacing), {}, "periodic");
  }
  return total;
}

/// Where `covering` is, but for the holds.
Obstacle less_holds(Obstacle covering, std::vector<Obstacle> holds) {
  return [covering = std::move(covering), holds = std::move(holds)](const Box& box) {
    Side side = covering(box);
    for (const Obstacle& hold : holds) {
      if (side == Side::outside) break;
      const Side of_hold = hold(box);
      if (of_hold == Side::outside) continue;
      side = of_hold == Side::inside || box.min == box.max ? Side::outside : Side::both;
    }
    return side;
  };
}

bool has_inlets(const Scene& scene) { return !scene.emitters.empty() || !scene.openings.empty(); }

}  // namespace

std::uint64_t Layout::count_of(std::size_t fluid) const { return ranks->sum(std::uint64_t(particles[fluid].size())); }

Box Layout::liquid_bounds() const {
  Box own = empty_bounds();
  for (const std::vector<Vec3>& points : particles) grow(own, bounds_of(points));
  return bounds_of_all(own, *ranks);
}

std::optional<Vec3> Layout::first_particle() const {
  for (const std::vector<Vec3>& points : particles) {
    if (const std::optional<Vec3> first = first_of_all(points, *ranks)) return first;
  }
  return std::nullopt;
}

Layout lay_out(const Scene& scene, std::uint64_t particle_limit, Rules rules, Ranks& ranks) {
  if (scene.fluids.empty() && !has_inlets(scene)) throw scene::scene_error(scene, "fluids", "there is no liquid");
  refuse_huge_nozzles(scene, particle_limit);
  SceneShapes shapes(scene);
  const Fills fills = planned_fills(scene, shapes, particle_limit);
  Layout layout;
  layout.ranks = &ranks;
  const Warner warn{scene, layout.warnings};
  layout.surfaces = shapes.solid_surfaces();
  static_cast<void>(shapes.sink_surfaces());
  layout.warnings = shapes.warnings();

  NamedObstacles blockers = solid_obstacles(scene, shapes, layout.surfaces);
  const std::vector<Obstacle> solids = blockers.obstacles;
  std::vector<std::vector<Obstacle>> holds(fills.size());
  if (rules == Rules::current) holds = dry_holds(scene, shapes, layout.surfaces, solids, fills);
  std::uint64_t room = particle_limit;
  double left_out = 0;
  for (const auto& each : fills) {
    FluidFill& fill = *each;
    const std::string key = fluid_key(layout.particles.size());
    std::vector<Obstacle>& own_holds = holds[layout.particles.size()];
    const std::size_t shared = blockers.obstacles.size();
    blockers.obstacles.insert(blockers.obstacles.end(), own_holds.begin(), own_holds.end());
    blockers.places.resize(blockers.obstacles.size(), "in a hull that is afloat in it");
    Points placed = fill.fill(blockers, room, particle_limit, ranks);
    blockers.obstacles.resize(shared);
    blockers.places.resize(shared);
    layout.particles.push_back(std::move(placed.positions));
    layout.velocities.push_back(std::move(placed.velocities));
    const std::uint64_t count = layout.count_of(layout.particles.size() - 1);
    room -= count;
    left_out += fill.left_out();
    if (count == 0) {
      warn(key, "has no particles: {}", fill.why_empty());
      continue;
    }
    for (const std::string& text : fill.warnings()) warn(key, "{}", text);
    blockers.obstacles.push_back(
        less_holds([&fill](const Box& box) { return fill.side_of(box); }, std::move(own_holds)));
    blockers.places.push_back("over the earlier " + key);
  }
  if (room == particle_limit && !has_inlets(scene)) {
    throw scene::scene_error(scene, fluid_key(0), "no liquid is left: " + fills[0]->why_empty());
  }
  left_out += static_cast<double>(relieve_closed_containers(scene, shapes, solids, layout, warn));
  layout.left_out = static_cast<std::uint64_t>(std::min(left_out, 0x1p63));
  warn_of_large_shapes(scene, shapes, layout, warn);
  if (rules == Rules::current) {
    blaming_units(layout.warnings, [&] { refuse_bodies_in_meshes(scene, shapes, layout.surfaces); });
  }
  warn_of_cut_fluids(scene, shapes, layout, warn);
  warn_of_nozzles(scene, warn);
  warn_of_openings(scene, warn);
  warn_of_gaps(scene, narrow_gaps(scene, shapes, layout.surfaces), warn);
  return layout;
}

std::vector<TriangleMesh> solid_surfaces(const Scene& scene) { return SceneShapes(scene).solid_surfaces(); }

std::vector<TriangleMesh> sink_surfaces(const Scene& scene) { return SceneShapes(scene).sink_surfaces(); }

}  // namespace octosph::fill
