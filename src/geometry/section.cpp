#include "geometry/section.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <span>
#include <utility>

#include "core/bounds.h"
#include "geometry/mesh_edges.h"
#include "geometry/mesh_repair.h"
#include "geometry/polygon.h"

namespace octosph::geometry {
namespace {

using Spot = std::array<double, 3>;

/// Segments by their ends, each both ways round. One that is added twice is gone: it lies between parts that touch.
class Segments {
 public:
  explicit Segments(int axis) : axis_(axis) {}

  void add(Vec3 from, Vec3 to) {
    from[axis_] = to[axis_] = 0;
    const Spot a{from.x, from.y, from.z};
    const Spot b{to.x, to.y, to.z};
    if (a == b) return;
    for (const auto& [start, end] : {std::pair(a, b), std::pair(b, a)}) {
      if (ends_[start].erase(end) == 0) ends_[start].insert(end);
    }
  }

  /// Two triangles find the very same point on the edge that they share.
  void add_cut(const Triangle& triangle, double level) {
    Polyline cut;
    for (int corner = 0; corner < 3; ++corner) {
      Vec3 low = triangle[corner];
      Vec3 high = triangle[(corner + 1) % 3];
      if (low[axis_] > high[axis_]) std::swap(low, high);
      if (low[axis_] > level || high[axis_] <= level) continue;
      cut.push_back(low + (high - low) * ((level - low[axis_]) / (high[axis_] - low[axis_])));
    }
    if (cut.size() == 2) add(cut[0], cut[1]);
  }

  /// Once the lines that have ends are gone, every walk comes back to its start.
  void move_into(Section& section) {
    for (const auto& [spot, ends] : ends_) {
      if (ends.size() % 2 == 1) section.open_lines.push_back(walk_from(spot));
    }
    for (const auto& [spot, ends] : ends_) {
      while (!ends.empty()) section.loops.push_back(walk_from(spot));
    }
  }

 private:
  Polyline walk_from(Spot spot) {
    Polyline line{{spot[0], spot[1], spot[2]}};
    while (!ends_[spot].empty()) {
      const Spot next = ends_[spot].extract(ends_[spot].begin()).value();
      ends_[next].erase(spot);
      spot = next;
      const Vec3 point{spot[0], spot[1], spot[2]};
      if (line.size() > 1 && lies_between(line[line.size() - 2], line.back(), point)) line.pop_back();
      if (point == line.front()) break;
      line.push_back(point);
    }
    return line;
  }

  // As where the plane cuts the diagonal of a flat face.
  static bool lies_between(Vec3 from, Vec3 point, Vec3 to) {
    return length(cross(point - from, to - from)) <= 1e-9 * dot(to - from, to - from) &&
           dot(point - from, to - point) > 0;
  }

  int axis_;
  std::map<Spot, std::set<Spot>> ends_;
};

/// The plane across an axis, in which a turn from `u` to `v` is counterclockwise.
struct SectionPlane {
  int axis;
  int u = (axis + 1) % 3;
  int v = (axis + 2) % 3;

  [[nodiscard]] double turn(Vec3 a, Vec3 b, Vec3 c) const { return cross(b - a, c - a)[axis]; }

  [[nodiscard]] double area_of(const Polyline& loop) const {
    double area = 0;
    for (std::size_t at = 2; at < loop.size(); ++at) area += turn(loop[0], loop[at - 1], loop[at]) / 2;
    return area;
  }

  [[nodiscard]] bool encloses(const Polyline& loop, Vec3 point) const {
    bool is_inside = false;
    for (std::size_t at = 0; at < loop.size(); ++at) {
      const Vec3 from = loop[at];
      const Vec3 to = loop[(at + 1) % loop.size()];
      if ((from[v] > point[v]) != (to[v] > point[v]) && (turn(from, to, point) > 0) == (to[v] > from[v]))
        is_inside = !is_inside;
    }
    return is_inside;
  }

  [[nodiscard]] bool cross_each_other(Vec3 a, Vec3 b, Vec3 c, Vec3 d) const {
    return turn(a, b, c) * turn(a, b, d) < 0 && turn(c, d, a) * turn(c, d, b) < 0;
  }
};

bool encloses_an_area(const Polyline& line, int axis) {
  return std::abs(SectionPlane{axis}.area_of(line)) > 1e-9 * std::pow(longest_side(bounds_of(line)), 2);
}

/// Points of the section, each of which has the vertices 2 i and 2 i + 1 at the two ends of the prism.
using Ring = std::vector<std::uint32_t>;

class PrismBuilder {
 public:
  PrismBuilder(int axis, Interval span) : plane_{axis}, span_(span) {}

  Ring add_sides(const Polyline& line, bool is_loop) {
    Ring ring(line.size());
    std::iota(ring.begin(), ring.end(), std::uint32_t(mesh_.vertices.size() / 2));
    for (Vec3 point : line) {
      for (const double level : {span_.min, span_.max}) {
        point[plane_.axis] = level;
        mesh_.vertices.push_back(point);
      }
    }
    for (std::size_t at = is_loop ? 0 : 1; at < ring.size(); ++at) {
      const std::uint32_t from = 2 * ring[(at + ring.size() - 1) % ring.size()];
      const std::uint32_t to = 2 * ring[at];
      mesh_.add_quad(from, to, to + 1, from + 1);
    }
    return ring;
  }

  /// The outline runs counterclockwise, and the holes clockwise.
  void add_ends(Ring outline, std::vector<Ring> holes) {
    const auto along_u = [&](std::uint32_t index) { return point(index)[plane_.u]; };
    for (Ring& hole : holes) std::rotate(hole.begin(), std::ranges::max_element(hole, {}, along_u), hole.end());
    std::ranges::sort(holes, std::greater(), [&](const Ring& hole) { return along_u(hole[0]); });
    for (Ring& hole : holes) {
      const std::size_t at = bridge_end(outline, point(hole[0]));
      hole.insert(hole.end(), {hole[0], outline[at]});
      outline.insert(outline.begin() + std::ptrdiff_t(at + 1), hole.begin(), hole.end());
    }
    Polyline corners;
    for (const std::uint32_t index : outline) corners.push_back(point(index));
    for (const auto& [a, b, c] : triangulated(corners)) {
      mesh_.triangles.push_back({2 * outline[a], 2 * outline[c], 2 * outline[b]});
      mesh_.triangles.push_back({2 * outline[a] + 1, 2 * outline[b] + 1, 2 * outline[c] + 1});
    }
  }

  TriangleMesh take() { return std::move(mesh_); }

 private:
  [[nodiscard]] Vec3 point(std::uint32_t index) const { return mesh_.vertices[2 * std::size_t(index)]; }

  /// The nearest corner that a hole's last point along u can see further along u, where no other hole is left.
  [[nodiscard]] std::size_t bridge_end(const Ring& outline, Vec3 start) const {
    const auto corner = [&](std::size_t at) { return point(outline[at % outline.size()]); };
    std::vector<std::size_t> order(outline.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return length(corner(at) - start); });
    const auto is_seen = [&](std::size_t at) {
      const Vec3 before = corner(at + outline.size() - 1);
      const Vec3 end = corner(at);
      const Vec3 after = corner(at + 1);
      const int sides_inside = int(plane_.turn(before, end, start) > 0) + int(plane_.turn(end, after, start) > 0);
      if (end[plane_.u] <= start[plane_.u] || sides_inside < (plane_.turn(before, end, after) > 0 ? 2 : 1))
        return false;
      return std::ranges::none_of(
          order, [&](std::size_t side) { return plane_.cross_each_other(start, end, corner(side), corner(side + 1)); });
    };
    const auto found = std::ranges::find_if(order, is_seen);
    return found != order.end() ? *found : order[0];
  }

  SectionPlane plane_;
  Interval span_;
  TriangleMesh mesh_;
};

}  // namespace

void Section::close_lines() {
  for (Polyline& line : std::exchange(open_lines, {})) {
    if (encloses_an_area(line, axis)) loops.push_back(std::move(line));
  }
}

Section middle_section(const TriangleMesh& mesh, int axis) {
  Section section{axis, {}, {}};
  const Box bounds = bounds_of(mesh.vertices);
  if (bounds.max[axis] - bounds.min[axis] <= 1e-6 * longest_side(bounds)) {
    Segments outline(axis);
    for (const FreeEdge& edge : free_edges(mesh)) outline.add(mesh.vertices[edge.from], mesh.vertices[edge.to]);
    outline.move_into(section);
  } else {
    for (const RepairedPart& part : repaired_parts(mesh)) {
      Segments segments(axis);
      const auto cut = [&](std::span<const Triangle> triangles) {
        for (const Triangle& triangle : triangles) segments.add_cut(triangle, middle(bounds)[axis]);
      };
      std::span<const Triangle> rest = part.triangles;  // The caps of the holes come last.
      for (auto hole = part.holes.rbegin(); hole != part.holes.rend(); ++hole) {
        if (part.is_surely_a_flaw(*hole)) cut(rest.last(hole->edges));
        rest = rest.first(rest.size() - hole->edges);
      }
      cut(rest);
      segments.move_into(section);
    }
  }
  std::erase_if(section.loops, [&](const Polyline& loop) { return !encloses_an_area(loop, axis); });
  return section;
}

TriangleMesh prism_of(const Section& section, Interval span) {
  const SectionPlane plane{section.axis};
  PrismBuilder builder(section.axis, span);
  for (const Polyline& line : section.open_lines) builder.add_sides(line, false);

  std::vector<Polyline> loops = section.loops;
  std::ranges::stable_sort(loops, std::greater(), [&](const Polyline& loop) { return std::abs(plane.area_of(loop)); });
  std::vector<Box> bounds;
  std::map<std::size_t, std::pair<Ring, std::vector<Ring>>> outlines;  // With their holes.
  for (Polyline& loop : loops) {
    const std::size_t own = bounds.size();
    bounds.push_back(bounds_of(loop));
    const auto lies_in = [&](std::size_t other) {
      return overlaps(bounds[own], bounds[other]) &&
             std::ranges::all_of(loop, [&](Vec3 point) { return plane.encloses(loops[other], point); });
    };
    std::size_t after_parent = own;
    while (after_parent > 0 && !lies_in(after_parent - 1)) --after_parent;
    const bool is_hole = after_parent > 0 && outlines.contains(after_parent - 1);
    if ((plane.area_of(loop) < 0) != is_hole) std::ranges::reverse(loop);
    (is_hole ? outlines[after_parent - 1].second.emplace_back() : outlines[own].first) = builder.add_sides(loop, true);
  }
  for (auto& [number, rings] : outlines) builder.add_ends(std::move(rings.first), std::move(rings.second));
  return builder.take();
}

TriangleMesh sides_of(TriangleMesh prism) {
  const double middle_z = middle(bounds_of(prism.vertices)).z;
  std::erase_if(prism.triangles, [&](const Face& face) {
    return std::ranges::count_if(face, [&](std::uint32_t at) { return prism.vertices[at].z > middle_z; }) % 3 == 0;
  });
  return prism;
}

}  // namespace octosph::geometry
