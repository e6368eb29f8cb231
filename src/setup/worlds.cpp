#include "setup/worlds.h"

#include <fmt/format.h>

#include <cmath>

#include "core/bounds.h"
#include "fill/scene_shapes.h"
#include "scene/moving_parts.h"
#include "scene/problem.h"
#include "scene/up.h"
#include "walls/wall_poses.h"

namespace octosph::setup {
namespace {

// Worlds lie a multiple of this many cells apart, so that the finest levels of the multigrid are alike in all.
constexpr double PITCH_STEP = 8;

constexpr double LEAST_GAP = 4 * SUPPORT;
constexpr std::size_t MOST_SOLIDS = 1'000'000;

// Gauges look along up, so worlds never stand over each other.
std::vector<int> free_axes(const Scene& scene) {
  std::vector<int> axes;
  for (int axis = 0; axis < scene.dimensions; ++axis) {
    if (axis != scene::up_of(scene.gravity).axis && !scene.periodic[axis]) axes.push_back(axis);
  }
  return axes;
}

// The scene's bounds, or else room of the scene's own size around it. It holds all solids in any case.
Box region_of(const Scene& scene, std::span<const geometry::TriangleMesh> surfaces, const sph::Problem& problem) {
  Box content = empty_bounds();
  for (const geometry::TriangleMesh& surface : surfaces) grow(content, bounds_of(surface.vertices));
  for (const bodies::Body& body : problem.bodies.all()) grow(content, body.pose.position);
  for (const geometry::TriangleMesh& sink : fill::sink_surfaces(scene)) grow(content, bounds_of(sink.vertices));
  for (const sph::FirstFluid& fluid : problem.particles.fluids) grow(content, bounds_of(fluid.points));
  Box near_content = padded(content, scene.bounds ? scene.spacing : longest_side(content) + scene.spacing);
  if (scene.bounds) grow(near_content, *scene.bounds);
  Box region = sph::Worlds{}.region;
  for (const int axis : free_axes(scene))
    std::tie(region.min[axis], region.max[axis]) = std::tie(near_content.min[axis], near_content.max[axis]);
  return region;
}

void place_worlds(const Scene& scene, uint count, const sph::Problem& problem, sph::Worlds& worlds) {
  double reach = 0;
  for (const bodies::Body& body : problem.bodies.all()) reach = std::max(reach, body.radius);
  const Coordinates& coordinates = problem.units.coordinates;
  const Vec3 cell = coordinates.metres({{1, 1, 1}, {}}) - coordinates.metres({});
  const std::vector<int> axes = free_axes(scene);
  const auto across = uint(axes.size() == 1 ? count : std::ceil(std::sqrt(count)));
  Vec3 pitch;
  for (const int axis : axes) {
    // A solid's center may leave the region by its radius.
    const double width = worlds.region.max[axis] - worlds.region.min[axis] + 4 * reach + LEAST_GAP * scene.spacing;
    pitch[axis] = PITCH_STEP * std::ceil(width / cell[axis] / PITCH_STEP);
    if (!(pitch[axis] * (across + 1) < CELL_LIMIT / 2.0))
      throw scene::scene_error(scene, "bounds",
                               fmt::format("{} such worlds would span over a billion spacings", count));
  }
  for (uint world = 1; world < count; ++world) {
    const uint row = world / across;
    Vec3 cells;
    cells[axes.back()] = pitch[axes.back()] * row;
    cells[axes.front()] = pitch[axes.front()] * (world % across);
    worlds.cells.emplace_back(int(cells.x), int(cells.y), int(cells.z));
    worlds.offsets.push_back({cells.x * cell.x, cells.y * cell.y, cells.z * cell.z});
  }
  worlds.pitch = {int(pitch.x), int(pitch.y), int(pitch.z)};
}

std::string name_in_world(const std::string& name, uint world) {
  return name.empty() ? name : fmt::format("{} of world {}", name, world);
}

bodies::Bodies repeated_bodies(const Scene& scene, std::span<const geometry::TriangleMesh> own_surfaces,
                               const sph::Worlds& worlds) {
  Scene all = scene;
  all.solids.clear();
  all.joints.clear();
  std::vector<geometry::TriangleMesh> surfaces;
  for (uint world = 0; world < worlds.count(); ++world) {
    const Vec3 offset = worlds.offsets[world];
    for (Solid solid : scene.solids) {
      solid.name = name_in_world(solid.name, world);
      solid.shape.translate += offset;
      if (solid.center_of_mass) *solid.center_of_mass += offset;
      if (solid.motion && solid.motion->pivot) *solid.motion->pivot += offset;
      all.solids.push_back(std::move(solid));
    }
    for (Joint joint : scene.joints) {
      for (std::string& name : joint.solids) name = name_in_world(name, world);
      joint.point += offset;
      joint.second_point += offset;
      all.joints.push_back(std::move(joint));
    }
    for (const geometry::TriangleMesh& surface : own_surfaces) {
      for (Vec3& vertex : surfaces.emplace_back(surface).vertices) vertex += offset;
    }
  }
  return {all, surfaces};
}

void repeat_numbers(std::vector<uint>& numbers, uint each, uint count) {
  const std::size_t own = numbers.size();
  for (std::size_t at = 0; at < own * (count - 1); ++at) numbers.push_back(numbers[at] + each);
}

// See Drain.
std::vector<uint> repeated_tanks(std::span<const uint> table, uint solids, uint sinks, uint count) {
  std::vector<uint> all(std::size_t(solids) * count);
  for (uint world = 0; world < count; ++world) {
    const auto shift = uint(all.size()) - solids;
    for (uint solid = 0; solid < solids; ++solid)
      all[world * solids + solid] = table[solid] == 0 ? 0 : table[solid] + shift;
    for (const uint sink : table.subspan(solids)) all.push_back(sink == UINT32_MAX ? sink : sink + world * sinks);
  }
  return all;
}

void repeat_solids(const Scene& scene, sph::Problem& problem) {
  const sph::Worlds& worlds = problem.worlds;
  const auto solids = uint(scene.solids.size());
  const Space& space = problem.units.coordinates.space();
  walls::repeat_walls(problem.solids, worlds.cells, space);
  if (!problem.sinks.empty()) {
    problem.sink_tanks = repeated_tanks(problem.sink_tanks, solids, problem.sinks[0].x, worlds.count());
    walls::repeat_walls(problem.sinks, worlds.cells, space);
  }
  repeat_numbers(problem.containers, solids, worlds.count());
  // A fixed solid may have as many points as its own world has particles.
  problem.surface_points = [own = std::move(problem.surface_points), sources = scene.solids,
                            ids = std::size_t(worlds.ids_each)](uint solid, std::size_t most) {
    solid %= sources.size();
    return own(solid, sources[solid].is_free() ? most : ids);
  };
}

void repeat_fluids(sph::Problem& problem) {
  const std::vector<sph::FirstFluid> own = std::exchange(problem.particles.fluids, {});
  std::uint64_t earlier_ids = 0;
  for (const Vec3 offset : problem.worlds.offsets) {
    for (const sph::FirstFluid& fluid : own) {
      sph::FirstFluid& copy = problem.particles.fluids.emplace_back(fluid);
      for (Vec3& point : copy.points) point += offset;
      copy.first_id += earlier_ids;
    }
    earlier_ids += problem.worlds.ids_each;
  }
}

}  // namespace

void check_suits_batch(const Scene& scene, uint count) {
  if (const std::size_t parts = count * std::max(scene.solids.size(), scene.sinks.size()); parts > MOST_SOLIDS)
    throw InputError(fmt::format("count: {} worlds have {} solids, past the limit of {}", count, parts, MOST_SOLIDS));
  const auto refuse_if = [&](bool has_it, const std::string& key) {
    if (has_it) throw scene::scene_error(scene, key, "cannot be part of a batch; run this scene as a Simulation");
  };
  refuse_if(!scene.emitters.empty(), "emitters");
  refuse_if(!scene.openings.empty(), "openings");
  refuse_if(!scene.absorbers.empty(), "absorbers");
  refuse_if(!scene.moorings.empty(), "moorings");
  refuse_if(scene.acceleration.has_value(), "acceleration");
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    refuse_if(solid.motion && solid.motion->wave, fill::solid_key(index) + ".motion.wave");
    refuse_if(scene::deforms(solid.shape), fill::solid_key(index) + ".mesh");
  }
  for (std::size_t index = 0; index < scene.probes.size(); ++index)
    refuse_if(scene.probes[index].kind == Probe::Kind::discharge, fmt::format("probes.{}.discharge", index));
  if (free_axes(scene).empty())
    throw scene::scene_error(scene, "periodic", "leaves no level axis along which a batch could place its worlds");
}

void repeat_in_worlds(const Scene& scene, uint count, std::uint64_t particle_limit, sph::Problem& problem,
                      SceneReport& report) {
  if (report.particles * count > particle_limit) {
    throw InputError(fmt::format("count: {} worlds have {} particles, but memory holds at most {}", count,
                                 report.particles * count, particle_limit));
  }
  const std::vector<geometry::TriangleMesh> surfaces = fill::solid_surfaces(scene);
  sph::Worlds& worlds = problem.worlds;
  worlds.ids_each = uint(report.particles);
  worlds.region = region_of(scene, surfaces, problem);
  place_worlds(scene, count, problem, worlds);
  problem.bodies = repeated_bodies(scene, surfaces, worlds);
  repeat_solids(scene, problem);
  repeat_fluids(problem);
  problem.measures.lattices.clear();  // Only a run's output has these.
  problem.measures.surfaces.clear();
  report.particles *= count;
}

}  // namespace octosph::setup
