#include "setup/wall_meshes.h"

#include <algorithm>

#include "fill/solid_obstacles.h"
#include "fill/solid_surfaces.h"
#include "geometry/mesh_simplification.h"
#include "geometry/nearest_point.h"
#include "scene/moving_parts.h"
#include "walls/wall_shapes.h"

namespace octosph::setup {
namespace {

using geometry::TriangleMesh;

// In spacings. Between the vertices, a wall may stray further than its tolerance.
constexpr double MOST_STRAYING = 3 * WALL_TOLERANCE;

TriangleMesh posed(TriangleMesh mesh, const bodies::Body& body) {
  for (Vec3& vertex : mesh.vertices) vertex = body.placed(vertex);
  return mesh;
}

// One that is near a periodic image of the mesh is shifted to the mesh itself.
std::vector<Vec3> particles_near(const Scene& scene, const TriangleMesh& mesh, double reach,
                                 const fill::Layout& layout) {
  constexpr std::size_t ONLY = 0;
  const fill::SolidSurfaces surface({&mesh, 1}, {&ONLY, 1});
  std::vector<Vec3> found;
  for (const Vec3 shift : fill::image_shifts(scene, surface.bounds())) {
    const fill::Obstacle margin = [&](const Box& box) {
      return surface.touches(padded({box.min - shift, box.max - shift}, reach)) ? geometry::Side::both
                                                                                : geometry::Side::outside;
    };
    for (const std::vector<Vec3>& points : layout.particles) {
      const std::vector<bool> is_clear = fill::cull(points, {&margin, 1}).kept;
      for (std::size_t i = 0; i < points.size(); ++i) {
        if (!is_clear[i]) found.push_back(points[i] - shift);
      }
    }
  }
  return found;
}

// The corners of the faces that are that near to a point, each once.
std::vector<std::uint32_t> corners_near(const TriangleMesh& mesh, std::span<const Vec3> points, double reach) {
  const geometry::BoxTree tree(points, [&](Vec3 point) { return padded({point, point}, reach); });
  std::vector<bool> is_found(mesh.vertices.size());
  std::vector<std::uint32_t> found;
  for (const geometry::Face& face : mesh.triangles) {
    const geometry::Triangle corners = triangle_of(mesh, face);
    const auto is_near = [&](std::uint32_t index) {
      return length(geometry::nearest_on_triangle(corners, points[index]) - points[index]) < reach;
    };
    if (!tree.any_of(bounds_of(corners), is_near)) continue;
    for (const std::uint32_t corner : face) {
      if (!is_found[corner]) found.push_back(corner);
      is_found[corner] = true;
    }
  }
  return found;
}

TriangleMesh wall_of(const Scene& scene, const TriangleMesh& mesh, const bodies::Body& body,
                     const fill::Layout& layout) {
  // A face that lies in the end of a period has to stay there, to be cut.
  std::vector<bool> stays;
  stays.reserve(mesh.vertices.size());
  for (const Vec3 vertex : mesh.vertices) stays.push_back(walls::lies_in_end_of_period(scene, vertex));
  const double tolerance = WALL_TOLERANCE * scene.spacing;
  TriangleMesh wall = geometry::simplified(mesh, tolerance, stays);
  if (wall.triangles.size() == mesh.triangles.size()) return mesh;

  // That first wall is quicker to search than the mesh.
  const double reach = MOST_STRAYING * scene.spacing;
  const std::vector<Vec3> particles = particles_near(scene, posed(wall, body), 2 * reach, layout);
  const std::vector<std::uint32_t> corners = layout.ranks->join(corners_near(posed(mesh, body), particles, reach));
  if (corners.empty()) return wall;
  for (const std::uint32_t corner : corners) stays[corner] = true;
  return geometry::simplified(mesh, tolerance, stays);
}

}  // namespace

std::vector<TriangleMesh> wall_meshes(const Scene& scene, std::span<const bodies::Body> bodies,
                                      const fill::Layout& layout) {
  std::vector<TriangleMesh> walls;
  for (std::size_t solid = 0; solid < scene.solids.size(); ++solid) {
    const TriangleMesh& mesh = layout.surfaces[solid];
    const Shape& shape = scene.solids[solid].shape;
    const bool is_rigid_mesh = std::holds_alternative<Mesh>(shape.geometry) && !scene::deforms(shape);
    walls.push_back(is_rigid_mesh ? wall_of(scene, mesh, bodies[solid], layout) : mesh);
  }
  return walls;
}

}  // namespace octosph::setup
