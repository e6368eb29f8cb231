#include "render/water/solid_trees.h"

#include <algorithm>
#include <cmath>

#include "core/bounds.h"
#include "render/water/bricks.h"
#include "walls/wall_shapes.h"

namespace octosph::rendering::water {
namespace {

constexpr std::size_t LEAF_FACETS = 2;

// The nodes inside a box are all as large as it is, so its triangles are quicker to try than a tree over them.
constexpr std::size_t FEW_FACETS = 12;

// In spacings.
constexpr double BOX_SLACK = 0.01;
constexpr double PERIOD_END_REACH = 1e4;

struct Item {
  Box bounds;
  std::size_t index;
};

// Reorders the items so that each leaf has a run of them, which are numbered from `first`.
void build_tree(std::vector<BoxNode>& nodes, std::size_t at, std::span<Item> items, std::size_t first,
                std::size_t leaf) {
  Box bounds = empty_bounds();
  Box middles = empty_bounds();
  for (const Item& item : items) {
    grow(bounds, item.bounds);
    grow(middles, middle(item.bounds));
  }
  bounds = padded(bounds, BOX_SLACK + walls::FACET_ROUNDING * longest_side(bounds));
  nodes[at] = {float3_of(bounds.min), int(first), float3_of(bounds.max), int(items.size())};
  if (items.size() <= leaf) return;

  const int axis = longest_axis(middles.max - middles.min);
  const std::size_t half = (items.size() / leaf + 1) / 2 * leaf;
  std::ranges::nth_element(items, items.begin() + std::ptrdiff_t(half), {},
                           [axis](const Item& item) { return middle(item.bounds)[axis]; });
  const std::size_t children = nodes.size();
  nodes[at].first = int(children);
  nodes[at].count = 0;
  nodes.resize(children + 2);
  build_tree(nodes, children, items.first(half), first, leaf);
  build_tree(nodes, children + 1, items.subspan(half), first + half, leaf);
}

FacetLook look_of(const ShadedFacet& facet, std::size_t first_corner) {
  const auto& [a, b, c] = facet.corners;
  FacetLook look{};
  Vec3 heights;
  for (int turn = 0; turn < 3; ++turn) {
    const std::size_t corner = (first_corner + turn) % 3;
    const double side = length(facet.corners[(corner + 1) % 3] - facet.corners[(corner + 2) % 3]);
    look.normals[turn] = float3_of(facet.normals[corner]);
    heights[turn] = facet.faces_edge[corner] ? length(cross(b - a, c - a)) / side : NEVER;
  }
  look.heights = float3_of(heights);
  return look;
}

// The liquid ends there as it does at a wall.
geometry::TriangleMesh period_end(int axis, double coordinate, Vec3 center, double reach) {
  geometry::TriangleMesh mesh{{}, {{0, 1, 3}, {0, 3, 2}}};
  for (int corner = 0; corner < 4; ++corner) {
    Vec3& vertex = mesh.vertices.emplace_back(center);
    vertex[axis] = coordinate;
    vertex[(axis + 1) % 3] += corner % 2 == 0 ? -reach : reach;
    vertex[(axis + 2) % 3] += corner / 2 == 0 ? -reach : reach;
  }
  return mesh;
}

Box turned_bounds(const BoxNode& node, const PosedSolid& pose) {
  const float3 center = pose.position + pose.turned_out((node.low + node.high) * 0.5f);
  const float3 half = (node.high - node.low) * 0.5f;
  const float3 reach = abs(pose.axes[0]) * half.x + abs(pose.axes[1]) * half.y + abs(pose.axes[2]) * half.z;
  return {vec3_of(center) - vec3_of(reach), vec3_of(center) + vec3_of(reach)};
}

}  // namespace

Scale Scale::around(Vec3 point, double spacing, scene::Up up) {
  for (int axis = 0; axis < 3; ++axis) point[axis] = std::round(point[axis] / (BRICK * spacing)) * (BRICK * spacing);
  return {point, spacing, up};
}

SolidTrees::SolidTrees(const Scene& scene, const StageSet& set, const Frame& first)
    : spacing_(scene.spacing), lines_(set.lines) {
  const auto anchor_of = [](const geometry::TriangleMesh& mesh) { return middle(bounds_of(mesh.vertices)); };
  for (std::size_t index = 0; index < set.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    const SolidFeatures features = find_features(set.solids[index]);
    const Finish opaque = moves(solid) ? Finish::wood : Finish::stone;
    Part part{anchor_of(set.solids[index]), 0, is_glass(scene, set, index, features, first) ? Finish::glass : opaque,
              solid.container || features.has_rim};
    if (index < set.centers.size()) {
      part.solid = index;
      part.center = set.centers[index];
    }
    add(features, part);
  }
  const Vec3 center = parts_.empty() ? Vec3{} : parts_.front().anchor;
  for (const geometry::TriangleMesh& nozzle : set.nozzles)
    add(find_features(nozzle), {anchor_of(nozzle), 0, Finish::steel, true});
  for (int axis = 0; axis < 3; ++axis) {
    const std::optional<Interval>& period = scene.periodic[axis];
    if (!period) continue;
    for (const double coordinate : {period->min, period->max}) {
      const geometry::TriangleMesh end = period_end(axis, coordinate, center, PERIOD_END_REACH * spacing_);
      add(find_features(end), {anchor_of(end), 0, Finish::unseen, true});
    }
  }
  for (const DrawnLine& line : lines_) add(find_features(line.rod()), {{}, 0, Finish::steel, true});
}

void SolidTrees::add(const SolidFeatures& features, Part part) {
  std::vector<ShadedFacet> triangles = features.facets;
  std::vector<Item> items;
  for (ShadedFacet& triangle : triangles) {
    for (Vec3& corner : triangle.corners) corner = (corner - part.anchor) / spacing_;
    items.push_back({octosph::bounds_of(triangle.corners), items.size()});
  }
  if (items.empty()) return;
  part.root = int(nodes_.size());
  parts_.push_back(part);
  nodes_.emplace_back();
  build_tree(nodes_, part.root, items, facets_.size(), items.size() <= FEW_FACETS ? items.size() : LEAF_FACETS);
  for (const Item& item : items) {
    const ShadedFacet& triangle = triangles[item.index];
    const walls::WorldFacet facet = walls::triangle_facet(triangle.corners);
    facets_.push_back({facet.kind, float3_of(facet.origin), float3_of(facet.x_axis), float3_of(facet.z_axis),
                       float3_of(facet.size), 0});
    looks_.push_back(look_of(triangle, std::ranges::find(triangle.corners, facet.origin) - triangle.corners.begin()));
  }
}

DeviceSolids::DeviceSolids(Device& device, const SolidTrees& trees)
    : trees_(trees), top_(device), posed_(device), nodes_(device), facets_(device), looks_(device) {
  nodes_.assign(trees.nodes_);
  facets_.assign(trees.facets_);
  looks_.assign(trees.looks_);
}

Solids DeviceSolids::at(std::span<const Pose> poses, const Scale& scale) {
  std::vector<PosedSolid> unsorted;
  std::vector<Item> items;
  const auto add = [&](const SolidTrees::Part& part, const Placement& place) {
    const Quaternion turn = place.pose.orientation;
    unsorted.push_back({scale(place.point(part.anchor)),
                        {scale.direction(turn * Vec3{1, 0, 0}), scale.direction(turn * Vec3{0, 1, 0}),
                         scale.direction(turn * Vec3{0, 0, 1})},
                        part.root,
                        part.finish,
                        part.is_shell,
                        turn.x != 0 || turn.y != 0 || turn.z != 0 || scale.up != scene::Up{}});
    items.push_back({turned_bounds(trees_.nodes_[part.root], unsorted.back()), items.size()});
  };
  auto part = trees_.parts_.begin();
  for (; part != trees_.parts_.end() - std::ssize(trees_.lines_); ++part)
    add(*part, placement_of(part->solid, part->center, poses));
  for (const DrawnLine& line : trees_.lines_) {
    for (const Pose& rod : line.rod_poses(poses)) add(*part, {{}, rod});
    ++part;
  }
  if (items.empty()) return {};

  std::vector<BoxNode> top(1);
  build_tree(top, 0, items, 0, 1);
  std::vector<PosedSolid> posed(items.size());
  std::ranges::transform(items, posed.begin(), [&](const Item& item) { return unsorted[item.index]; });
  top_.assign(top);
  posed_.assign(posed);
  return {top_.data(), posed_.data(), nodes_.data(), facets_.data(), looks_.data(), int(posed.size())};
}

}  // namespace octosph::rendering::water
