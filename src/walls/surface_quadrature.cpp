#include "walls/surface_quadrature.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <utility>

#include "core/bounds.h"
#include "geometry/element_merger.h"
#include "geometry/mesh_quadrature.h"
#include "geometry/surfaces.h"
#include "scene/plane.h"
#include "walls/facet_quadrature.h"
#include "walls/wall_builder.h"
#include "walls/wall_shapes.h"

namespace octosph::walls {
namespace {

using geometry::AreaElement;
using geometry::QuadratureRequest;

/// Keeps one period of a solid that spans it: the period itself, or the nearest stretch that the solid fills.
void limit_to_periods(const Scene& scene, const Box& whole, QuadratureRequest& request) {
  request.window = request.ends = padded({}, HUGE_VAL);
  for (int axis = 0; axis < 3; ++axis) {
    const auto& period = scene.periodic[axis];
    if (!period || !is_cut_to_period(whole, axis, *period, scene.spacing)) continue;
    const double width = period->max - period->min;
    const double start = std::max(whole.min[axis], std::min(period->min, whole.max[axis] - width));
    request.window.min[axis] = start;
    request.window.max[axis] = start + width;
    // Within the period a shell's end is a wall, but a filled solid's end lies against its own image.
    const Interval ends = without_ends(request.is_shell ? *period : Interval{start, start + width}, scene.spacing);
    request.ends.min[axis] = ends.min;
    request.ends.max[axis] = ends.max;
  }
  if (!scene::is_planar(scene)) return;
  request.window.min.z = -scene.spacing / 2;
  request.window.max.z = scene.spacing / 2;
}

/// False if what lies in the window is no facet of the same kind.
bool shorten_to_window(WorldFacet& facet, const Box& window, double tolerance) {
  for (int axis = 0; axis < 3; ++axis) {
    const double low = std::max(facet.bounds.min[axis], window.min[axis]);
    const double high = std::min(facet.bounds.max[axis], window.max[axis]);
    if (low - facet.bounds.min[axis] <= tolerance && facet.bounds.max[axis] - high <= tolerance) continue;
    const auto runs_along = [&](Vec3 direction) { return std::abs(direction[axis]) > 1 - 1e-14; };
    const bool is_rectangle = facet.kind == FACET_RECTANGLE;
    const double half_length = std::max(0.0, high - low) / 2;
    if (is_rectangle && runs_along(facet.x_axis)) {
      facet.size.x = half_length;
    } else if (is_rectangle ? runs_along(cross(facet.z_axis, facet.x_axis))
                            : facet.kind == FACET_TUBE && runs_along(facet.z_axis)) {
      facet.size.y = half_length;
    } else {
      return false;
    }
    facet.origin[axis] = (low + high) / 2;
  }
  return true;
}

/// Has no value if a period cuts a facet at a slant.
std::optional<std::vector<AreaElement>> exact_elements(std::vector<WorldFacet> facets,
                                                       const QuadratureRequest& request) {
  std::erase_if(facets, [&](const WorldFacet& facet) {
    const bool is_flat = facet.kind == FACET_RECTANGLE || facet.kind == FACET_DISC;
    return !overlaps(facet.bounds, request.window) || (is_flat && request.is_end_face(facet.bounds, facet.z_axis));
  });
  double count = 0;
  for (WorldFacet& facet : facets) {
    if (!shorten_to_window(facet, request.window, 1e-9 * request.pitch)) return std::nullopt;
    count += (request.is_shell ? 2 : 1) * least_element_count(facet, request.pitch);
  }
  std::vector<AreaElement> elements;
  if (count > request.most_elements) return elements;
  for (const WorldFacet& facet : facets) add_facet_elements(facet, request.pitch, elements);
  if (request.is_shell) geometry::add_other_sides(elements);
  return elements;
}

/// The volume of a sphere or a cylinder over that of the triangles that stand for it, and 1 for other shapes.
double round_volume_ratio(const Shape& shape, double spacing) {
  double volume = 0;
  Vec3 center;
  if (const auto* sphere = std::get_if<Sphere>(&shape.geometry)) {
    volume = 4 * std::numbers::pi / 3 * std::pow(sphere->radius, 3);
    center = sphere->center;
  } else if (const auto* cylinder = std::get_if<Cylinder>(&shape.geometry)) {
    volume = std::numbers::pi * std::pow(cylinder->radius, 2) * length(cylinder->to - cylinder->from);
    center = cylinder->from;
  } else {
    return 1;
  }
  const geometry::TriangleMesh closed = geometry::primitive_surface({"", shape}, spacing);
  geometry::AreaMoments moments;
  for (const geometry::Face& face : closed.triangles) {
    const geometry::Triangle triangle = geometry::triangle_of(closed, face);
    moments.add({triangle[0] - center, geometry::area_vector(triangle)});
  }
  return volume / moments.volume();
}

/// It also limits the request to them.
geometry::TriangleMesh fitted_to_periods(const Scene& scene, geometry::TriangleMesh mesh, QuadratureRequest& request) {
  for (Vec3& vertex : mesh.vertices) vertex = snapped_to_periods(scene, vertex);
  Box whole = empty_bounds();
  for (const geometry::Face& face : mesh.triangles) grow(whole, bounds_of(geometry::triangle_of(mesh, face)));
  limit_to_periods(scene, whole, request);
  return mesh;
}

std::vector<AreaElement> solid_elements(const Scene& scene, const Solid& solid, const geometry::TriangleMesh& surface,
                                        QuadratureRequest request) {
  if (const auto facets = exact_facets(scene, solid)) {
    limit_to_periods(scene, facet_bounds(*facets), request);
    if (auto elements = exact_elements(*facets, request)) return std::move(*elements);
  }
  const geometry::TriangleMesh mesh = fitted_to_periods(scene, surface, request);
  std::vector<AreaElement> elements = geometry::mesh_quadrature(mesh, request);
  const double ratio = elements.empty() ? 1 : round_volume_ratio(solid.shape, scene.spacing);
  for (AreaElement& element : elements) element.area = ratio * element.area;
  return elements;
}

/// The two sides of a place stay together.
std::vector<std::size_t> morton_order(const std::vector<AreaElement>& elements) {
  constexpr int bits = 21;
  Box bounds = empty_bounds();
  for (const AreaElement& element : elements) grow(bounds, element.place);
  const double scale = longest_side(bounds) > 0 ? ((1 << bits) - 1) / longest_side(bounds) : 0;
  std::vector<std::pair<std::uint64_t, std::size_t>> keys;
  keys.reserve(elements.size());
  for (const AreaElement& element : elements) {
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const auto cell = std::uint64_t((element.place[axis] - bounds.min[axis]) * scale);
      for (int bit = 0; bit < bits; ++bit) key |= (cell >> bit & 1U) << (3 * bit + axis);
    }
    keys.emplace_back(key, keys.size());
  }
  std::ranges::sort(keys);
  std::vector<std::size_t> order;
  order.reserve(keys.size());
  for (const auto& [key, index] : keys) order.push_back(index);
  return order;
}

}  // namespace

std::vector<SurfacePoint> surface_points(const Scene& scene, const std::vector<geometry::TriangleMesh>& surfaces,
                                         const Coordinates& coordinates, const std::map<uint, Vec3>& anchors,
                                         uint solid, double pitch, std::size_t most_points) {
  const Solid& source = scene.solids.at(solid);
  const double spacing = coordinates.spacing();
  const bool is_shell = source.container || !source.open.empty();
  const std::vector<AreaElement> elements =
      solid_elements(scene, source, surfaces.at(solid), {pitch * spacing, double(most_points), is_shell, {}, {}});
  if (elements.empty() || elements.size() > most_points) return {};
  const std::vector<WorldFacet> facets = world_facets(scene, source, surfaces[solid]);
  if (facets.empty()) return {};

  const Vec3 anchor = coordinates.metres(anchor_of(solid, facet_bounds(facets), coordinates, anchors));
  std::vector<SurfacePoint> points;
  points.reserve(elements.size());
  for (const std::size_t index : morton_order(elements)) {
    auto [place, area] = elements[index];
    if (scene::is_planar(scene)) place.z = area.z = 0;
    points.push_back({coordinates.in_spacings(place - anchor), coordinates.in_spacings(area / spacing)});
  }
  return points;
}

std::optional<std::vector<geometry::Panel>> surface_panels(const Scene& scene, const Solid& solid,
                                                           const geometry::TriangleMesh& surface, double pitch,
                                                           std::size_t most_panels) {
  QuadratureRequest request{pitch * scene.spacing, double(most_panels), solid.container, {}, {}};
  const geometry::TriangleMesh mesh = fitted_to_periods(scene, surface, request);
  if (scene.bounds && !solid.motion && !solid.is_free())
    request.window = intersection(request.window, padded(*scene.bounds, SUPPORT * scene.spacing));
  return geometry::mesh_panels(mesh, request);
}

}  // namespace octosph::walls
