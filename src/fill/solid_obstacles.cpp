#include "fill/solid_obstacles.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "fill/solid_surfaces.h"
#include "scene/problem.h"
#include "scene/terrain.h"

namespace octosph::fill {
namespace {

constexpr std::size_t most_body_samples = 64;

Obstacle material_of(const Scene& scene, const Region& region) {
  return repeated([region](const Box& box) { return region.side_of(geometry::block_of(box)); },
                  image_shifts(scene, region.hull().bounds()));
}

/// A vertex counts only if the point halfway to the body's middle is inside too, which a slight overlap's is not.
bool lies_mostly_in(const Obstacle& material, std::span<const Vec3> vertices, Vec3 center) {
  const auto is_inside = [&](Vec3 point) { return material({point, point}) == Side::inside; };
  int balance = 0;
  for (std::size_t at = 0; at < vertices.size(); at += vertices.size() / most_body_samples + 1) {
    balance += is_inside(vertices[at]) && is_inside((vertices[at] + center) / 2) ? 1 : -1;
  }
  return balance > 0;
}

/// Where a terrain has no data within its bounds, and there is no other ground. It gives nothing if that is nowhere.
std::optional<Obstacle> off_terrain(const Scene& scene, std::span<const TriangleMesh> surfaces, std::size_t solid) {
  const scene::Up up = scene::up_of(scene.gravity);
  const TriangleMesh& terrain = surfaces[solid];
  Box plan = up.upright(bounds_of(terrain.vertices));
  double covered = 0;
  for (const geometry::Face& face : terrain.triangles)
    covered += std::abs(up.height_of(geometry::area_vector(triangle_of(terrain, face))));
  if (covered > (1 - 1e-8) * (plan.max.x - plan.min.x) * (plan.max.z - plan.min.z)) return std::nullopt;
  plan.min.y = -HUGE_VAL;
  plan.max.y = HUGE_VAL;

  std::vector<std::size_t> grounds;
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    if (scene.solids[index].ground) grounds.push_back(index);
  }
  return [ground = std::make_shared<const SolidSurfaces>(surfaces, grounds), plan = up.in_world(plan),
          down = scene::Up{up.axis, -up.sign}, margin = Region::tolerance * scene.spacing](const Box& box) {
    const bool is_clear = !overlaps(plan, box) || (box.min == box.max && ground->overhangs(padded(box, margin), down));
    return is_clear ? Side::outside : Side::both;
  };
}

}  // namespace

std::vector<Vec3> image_shifts(const Scene& scene, const Box& solid) {
  std::vector<Vec3> shifts(1);
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Interval>& period = scene.periodic[axis];
    if (!period || solid.max[axis] <= period->min || solid.min[axis] >= period->max) continue;
    const double extent = period->max - period->min;
    if (solid.max[axis] - solid.min[axis] >= extent) continue;
    if (solid.min[axis] >= period->min && solid.max[axis] <= period->max) continue;
    for (Vec3 shift : std::vector(shifts)) {
      shift[axis] = solid.min[axis] < period->min ? extent : -extent;
      shifts.push_back(shift);
    }
  }
  return shifts;
}

Obstacle repeated(Obstacle obstacle, std::vector<Vec3> shifts) {
  return [obstacle = std::move(obstacle), shifts = std::move(shifts)](const Box& box) {
    Side side = Side::outside;
    for (const Vec3 shift : shifts) side = std::max(side, obstacle({box.min - shift, box.max - shift}));
    return side;
  };
}

Obstacle under_ground(const Scene& scene, std::span<const TriangleMesh> surfaces, std::size_t solid) {
  const auto ground = std::make_shared<const SolidSurfaces>(surfaces, std::span(&solid, 1));
  const auto under = [ground, up = scene::up_of(scene.gravity),
                      margin = Region::tolerance * scene.spacing](const Box& box) {
    return ground->overhangs(padded(box, margin), up) ? Side::both : Side::outside;
  };
  return repeated(under, image_shifts(scene, ground->bounds()));
}

NamedObstacles solid_obstacles(const Scene& scene, SceneShapes& shapes, std::span<const TriangleMesh> surfaces) {
  NamedObstacles solids;
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    if (solid.ground) {
      solids.obstacles.push_back(solids.grounds.emplace_back(under_ground(scene, surfaces, index)));
      solids.places.push_back(fmt::format("under the ground {}, which is {:.4g} m across; {}", solid_name(scene, index),
                                          longest_side(bounds_of(surfaces[index].vertices)), units_hint));
    }
    if (const auto gap = scene::is_terrain(solid.shape) ? off_terrain(scene, surfaces, index) : std::nullopt) {
      solids.obstacles.push_back(*gap);
      solids.places.push_back(fmt::format("where the terrain {} has no data", solid_name(scene, index)));
    }
    if (solid.container) continue;
    const std::optional<Region> region = shapes.region(solid.shape, solid_key(index), MeshInterior::Sheets::ignored);
    if (!region && solid.density) {
      throw scene::scene_error(
          scene, solid_key(index) + ".density",
          R"(the mesh is an open sheet with no volume; close it, or give it "container": true and a )"
          R"("mass" instead)");
    }
    if (!region) continue;
    solids.obstacles.push_back(material_of(scene, *region));
    solids.places.push_back(fmt::format(
        "inside solid \"{}\" ({}), which is {:.4g} m across; if that should hold the liquid, give it \"container\": "
        "true, or else {}",
        solid.name, solid_key(index), longest_side(region->hull().bounds()), units_hint));
  }
  return solids;
}

void refuse_bodies_in_meshes(const Scene& scene, SceneShapes& shapes, std::span<const TriangleMesh> surfaces) {
  if (std::ranges::none_of(scene.solids, &Solid::is_free)) return;
  struct ClosedMesh {
    std::size_t solid;
    Obstacle material;
    Box reach = empty_bounds();  ///< With its periodic images.
  };
  std::vector<ClosedMesh> meshes;
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    if (solid.container || !std::holds_alternative<Mesh>(solid.shape.geometry)) continue;
    const std::optional<Region> region = shapes.region(solid.shape, solid_key(index), MeshInterior::Sheets::ignored);
    if (!region) continue;
    meshes.push_back({index, material_of(scene, *region)});
    const Box bounds = region->hull().bounds();
    for (const Vec3 shift : image_shifts(scene, bounds))
      grow(meshes.back().reach, Box{bounds.min + shift, bounds.max + shift});
  }
  const geometry::BoxTree tree(meshes, [](const ClosedMesh& mesh) { return mesh.reach; });
  for (std::size_t body = 0; body < scene.solids.size(); ++body) {
    if (!scene.solids[body].is_free()) continue;
    const Box bounds = bounds_of(surfaces[body].vertices);
    tree.for_each(bounds, [&](std::uint32_t nearby) {
      const ClosedMesh& mesh = meshes[nearby];
      if (mesh.solid == body || !lies_mostly_in(mesh.material, surfaces[body].vertices, middle(bounds))) return;
      throw scene::scene_error(
          scene, solid_key(body),
          fmt::format(R"(this free body starts inside the closed mesh {}; move it out, or give the mesh "container": )"
                      "true if it is hollow",
                      solid_name(scene, mesh.solid)));
    });
  }
}

}  // namespace octosph::fill
