#include "render/sheet_faces.h"

#include <algorithm>
#include <array>

#include "core/bounds.h"
#include "geometry/mesh_edges.h"
#include "scene/plane.h"
#include "scene/terrain.h"
#include "scene/up.h"

namespace octosph::rendering {
namespace {

// As shares of the picture's subject.
constexpr double stripe_width = 0.004;
constexpr double ground_depth = 0.02;

void add_face(geometry::TriangleMesh& mesh, const std::array<Vec3, 4>& corners) {
  const auto first = std::uint32_t(mesh.vertices.size());
  mesh.vertices.insert(mesh.vertices.end(), corners.begin(), corners.end());
  mesh.add_quad(first, first + 1, first + 2, first + 3);
}

}  // namespace

void add_faces_to_sheets(const Scene& scene, const Box& shown, StageSet& set) {
  const scene::Up up = scene::up_of(scene.gravity);
  const double size = longest_side(shown);
  for (std::size_t solid = 0; solid < set.solids.size(); ++solid) {
    if (!scene::is_planar(scene) && !scene::is_terrain(scene.solids[solid].shape)) continue;
    geometry::TriangleMesh& mesh = set.solids[solid];
    const double bottom = up.upright(bounds_of(mesh.vertices)).min.y - ground_depth * size;
    const auto at_bottom = [&](Vec3 point) { return point + up.direction() * (bottom - up.height_of(point)); };
    for (const geometry::FreeEdge& edge : geometry::free_edges(mesh)) {
      const Vec3 from = mesh.vertices[edge.from];
      const Vec3 to = mesh.vertices[edge.to];
      if (scene::is_planar(scene) && std::min(from.z, to.z) < 0) continue;
      const Vec3 along = (to - from) * (stripe_width * size / 2 / length(to - from));
      const Vec3 across = cross(along, {0, 0, 1});
      if (scene.solids[solid].ground) {
        add_face(mesh, {from, to, at_bottom(to), at_bottom(from)});
      } else {
        add_face(mesh, {from - along - across, to + along - across, to + along + across, from - along + across});
      }
    }
  }
}

}  // namespace octosph::rendering
