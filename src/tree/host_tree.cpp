#include "tree/host_tree.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "octosph/error.h"

namespace octosph {
namespace {

constexpr double PADDED_EXTENT = 1;
constexpr std::size_t MAX_NODES = std::size_t(1) << 31;

HostNode empty_leaf(Vec3 centre, std::uint32_t parent) {
  HostNode leaf{centre, parent, NO_NUMBER, {}};
  leaf.children.fill(NO_NUMBER);
  return leaf;
}

// A point on the centre is on its high side.
int octant_of(Vec3 point, Vec3 centre) {
  return int(point.x >= centre.x) << 2 | int(point.y >= centre.y) << 1 | int(point.z >= centre.z);
}

// The values along one axis that pass all the side tests on the way to a node. The limits are those very centres: a
// node's own centre and size would round differently.
class Range {
 public:
  [[nodiscard]] bool holds(double value) const { return (int(value >= limits_[1]) & int(value < limits_[0])) != 0; }

  [[nodiscard]] Range side_of(double centre, int high_side) const {
    Range half = *this;
    half.limits_[high_side] = std::clamp(centre, limits_[1], limits_[0]);
    return half;
  }

 private:
  std::array<double, 2> limits_{HUGE_VAL, -HUGE_VAL};  // What a turn to the low side sets, and a turn to the high.
};

// A node on the way to the last leaf.
struct Ancestor {
  std::uint32_t number = 0;
  Range x;
  Range y;
  Range z;

  [[nodiscard]] bool holds(Vec3 point) const { return x.holds(point.x) && y.holds(point.y) && z.holds(point.z); }

  [[nodiscard]] Ancestor child_towards(Vec3 point, const HostNode& node) const {
    const int octant = octant_of(point, node.centre);
    return {node.children[octant], x.side_of(node.centre.x, octant >> 2), y.side_of(node.centre.y, octant >> 1 & 1),
            z.side_of(node.centre.z, octant & 1)};
  }
};

}  // namespace

void HostTree::build_by_insertion(std::span<const Vec3> points) {
  make_root(points);
  std::array<Ancestor, MAX_DEPTH + 1> path;
  int depth = 0;
  for (std::uint32_t particle = 0; particle < points.size(); ++particle) {
    const Vec3 point = points[particle];
    while (depth > 0 && !path[depth].holds(point)) --depth;
    for (; !take_or_split(path[depth].number, depth, points, particle); ++depth) {
      path[depth + 1] = path[depth].child_towards(point, nodes_[path[depth].number]);
    }
  }
}

void HostTree::build_by_plain_insertion(std::span<const Vec3> points) {
  make_root(points);
  for (std::uint32_t particle = 0; particle < points.size(); ++particle) {
    std::uint32_t number = 0;
    for (int depth = 0; !take_or_split(number, depth, points, particle); ++depth) {
      number = nodes_[number].children[octant_of(points[particle], nodes_[number].centre)];
    }
  }
}

void HostTree::make_root(std::span<const Vec3> points) {
  Vec3 low = points.empty() ? Vec3{} : points.front();
  Vec3 high = low;
  for (const Vec3& point : points) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
  }
  for (int axis = 0; axis < 3; ++axis)
    sizes_[0][axis] = high[axis] > low[axis] ? high[axis] - low[axis] : PADDED_EXTENT;
  for (int depth = 1; depth <= MAX_DEPTH; ++depth) sizes_[depth] = sizes_[depth - 1] / 2;
  nodes_.assign(1, empty_leaf((low + high) / 2, NO_NUMBER));
  next_in_leaf_.resize(points.size());
}

// Returns whether the node took the particle. If not, it has children by now, and the particle must go further down.
inline bool HostTree::take_or_split(std::uint32_t number, int depth, std::span<const Vec3> points,
                                    std::uint32_t particle) {
  HostNode& node = nodes_[number];
  if (!node.is_leaf()) return false;
  if (node.particle == NO_NUMBER || depth == MAX_DEPTH || points[node.particle] == points[particle]) {
    next_in_leaf_[particle] = std::exchange(node.particle, particle);
    return true;
  }
  split(number, depth, points[node.particle]);
  return false;
}

// Above MAX_DEPTH a chain has one position, so it moves down whole.
void HostTree::split(std::uint32_t number, int depth, Vec3 occupant) {
  if (nodes_.size() > MAX_NODES) throw Error("the host tree would have over 2^31 nodes; use the device's tree");
  const auto first = std::uint32_t(nodes_.size());
  const Vec3 centre = nodes_[number].centre;
  const std::array sides{centre - sizes_[depth + 1] / 2, centre + sizes_[depth + 1] / 2};
  for (std::uint32_t octant = 0; octant < 8; ++octant) {
    nodes_.push_back(empty_leaf({sides[octant >> 2].x, sides[octant >> 1 & 1].y, sides[octant & 1].z}, number));
    nodes_[number].children[octant] = first + octant;
  }
  nodes_[first + octant_of(occupant, centre)].particle = std::exchange(nodes_[number].particle, NO_NUMBER);
}

}  // namespace octosph
