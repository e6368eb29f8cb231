#include "geometry/mesh_interior.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>
#include <utility>

namespace octosph::geometry {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// Where the line along x through `point` meets the triangle. Two triangles compute the very same numbers for the edge
/// that they share, so a line through an edge or a vertex is never counted twice or missed.
std::optional<double> crossing(const Triangle& triangle, Vec3 point) {
  std::array<Vec3, 2> cut;  // The ends of the triangle's section at point.z.
  int ends = 0;
  for (int corner = 0; corner < 3; ++corner) {
    Vec3 low = triangle[corner];
    Vec3 high = triangle[(corner + 1) % 3];
    if (low.z > high.z) std::swap(low, high);
    if (low.z > point.z || high.z <= point.z) continue;
    Vec3& end = cut[ends++];
    end = low + (high - low) * ((point.z - low.z) / (high.z - low.z));
    end.y = std::clamp(end.y, std::min(low.y, high.y), std::max(low.y, high.y));
  }
  if (ends == 0 || (cut[0].y > point.y) == (cut[1].y > point.y)) return std::nullopt;
  return cut[0].x + (cut[1].x - cut[0].x) * (point.y - cut[0].y) / (cut[1].y - cut[0].y);
}

/// Whether a hole is there by design, like the mouth of a bowl or a tube, rather than a flaw in a closed surface.
/// A mouth is wide for the part's thickness, however long the part.
bool has_mouth(const RepairedPart& part, double volume) {
  // Of a strip, such as a curve that is drawn out along a line, every vertex lies on the rim.
  if (part.holes.size() == 1 && part.triangles.size() == 2 * part.holes[0].edges - 2) return true;
  double capped_area = part.area;
  for (const auto& hole : part.holes) capped_area += hole.area;
  const double half_thickness = 3 * volume / capped_area;  // For a sphere, its radius.
  return std::ranges::any_of(part.holes, [&](const RepairedPart::Hole& hole) {
    const double radius = std::sqrt(hole.area / std::numbers::pi);
    return radius > half_thickness / 2 && !part.is_surely_a_flaw(hole);
  });
}

}  // namespace

bool intersects(const Triangle& triangle, const Box& box) {
  const Vec3 center = middle(box);
  const Vec3 half = box.max - center;
  const Triangle corners{triangle[0] - center, triangle[1] - center, triangle[2] - center};
  const auto separates = [&](Vec3 axis) {
    const double reach = dot(half, magnitudes(axis));
    const auto [low, high] = std::minmax({dot(corners[0], axis), dot(corners[1], axis), dot(corners[2], axis)});
    return low > reach || high < -reach;
  };
  if (separates(cross(corners[1] - corners[0], corners[2] - corners[0]))) return false;
  for (int corner = 0; corner < 3; ++corner) {
    const Vec3 edge = corners[(corner + 1) % 3] - corners[corner];
    if (separates({0, edge.z, -edge.y}) || separates({edge.z, 0, -edge.x}) || separates({edge.y, -edge.x, 0})) {
      return false;
    }
  }
  return true;
}

MeshInterior::MeshInterior(const TriangleMesh& mesh, Sheets sheets) {
  std::vector<RepairedPart> parts;
  for (RepairedPart& part : repaired_parts(mesh)) {
    bool is_sheet = false;
    if (!part.holes.empty()) {
      const double capped_volume = MeshInterior(part).volume(256);
      const bool is_flat = capped_volume <= 1e-6 * part.area * std::sqrt(part.area);
      is_sheet = is_flat || has_mouth(part, capped_volume);
      has_sheet_ = has_sheet_ || is_sheet;
      if (is_flat) continue;
    }
    has_closed_part_ = has_closed_part_ || !is_sheet;
    if (!is_sheet || sheets == Sheets::capped) parts.push_back(std::move(part));
  }
  index(parts);
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    if (nesting_depth(parts[part], part) % 2 == 1) part_signs_[part] = -1;
  }
}

void MeshInterior::index(std::span<const RepairedPart> parts) {
  for (std::uint32_t part = 0; part < parts.size(); ++part) {
    triangles_.insert(triangles_.end(), parts[part].triangles.begin(), parts[part].triangles.end());
    part_of_triangle_.resize(triangles_.size(), part);
  }
  part_signs_.assign(parts.size(), 1);
  tree_ = BoxTree(triangles_, bounds_of);
}

std::vector<MeshInterior::Crossing> MeshInterior::crossings_beyond(Vec3 start) const {
  std::vector<Crossing> crossings;
  tree_.for_each({start, {infinity, start.y, start.z}}, [&](std::uint32_t triangle) {
    const std::optional<double> x = crossing(triangles_[triangle], start);
    if (x && *x > start.x) crossings.push_back({*x, part_of_triangle_[triangle]});
  });
  return crossings;
}

std::set<std::uint32_t> MeshInterior::parts_around(Vec3 point) const {
  std::set<std::uint32_t> parts;
  for (const Crossing& crossed : crossings_beyond(point)) {
    if (parts.erase(crossed.part) == 0) parts.insert(crossed.part);
  }
  return parts;
}

std::size_t MeshInterior::nesting_depth(const RepairedPart& part, std::uint32_t own) const {
  // A part that lies flush with another's surface is no cavity, so look to both sides of each point.
  const Vec3 nudge = Vec3{0.53, 0.71, 0.46} * (1e-5 * std::sqrt(part.area));
  std::set<std::uint32_t> enclosing = parts_around(part.triangles[0][0] + nudge);
  enclosing.erase(own);
  for (const auto& [a, b, c] : part.triangles) {
    for (const Vec3 point : {a, b, c, (a + b + c) / 3}) {
      for (const Vec3 probe : {point + nudge, point - nudge}) {
        if (enclosing.empty()) return 0;
        const std::set<std::uint32_t> around = parts_around(probe);
        std::erase_if(enclosing, [&](std::uint32_t other) { return !around.contains(other); });
      }
    }
  }
  return enclosing.size();
}

bool MeshInterior::contains(Vec3 point) const {
  int sum = 0;
  for (const std::uint32_t part : parts_around(point)) sum += part_signs_[part];
  return sum > 0;
}

Side MeshInterior::side_of(const Box& box) const {
  if (!overlaps(box, bounds())) return Side::outside;
  if (tree_.any_of(box, [&](std::uint32_t triangle) { return intersects(triangles_[triangle], box); }))
    return Side::both;
  return contains(middle(box)) ? Side::inside : Side::outside;
}

double MeshInterior::length_inside(std::vector<Crossing> line) const {
  std::sort(line.begin(), line.end(), [](Crossing a, Crossing b) { return a.x < b.x; });
  std::set<std::uint32_t> entered;
  int sum = 0;
  double total = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (sum > 0) total += line[at].x - line[at - 1].x;
    const std::uint32_t part = line[at].part;
    const bool leaves = entered.erase(part) == 1;
    if (!leaves) entered.insert(part);
    sum += leaves ? -part_signs_[part] : part_signs_[part];
  }
  return total;
}

// Lines are spread over the triangles, not the bounds, so that none is wasted on a sparse mesh. A line with n crossings
// is then n times as likely as it should be.
double MeshInterior::volume(int lines) const {
  double total_area = 0;
  for (const Triangle& triangle : triangles_) total_area += std::abs(area_vector(triangle).x);
  const double area_per_line = total_area / lines;
  double sum = 0;
  double area_passed = 0;
  int line = 0;
  for (const Triangle& triangle : triangles_) {
    area_passed += std::abs(area_vector(triangle).x);
    for (; (line + 0.5) * area_per_line < area_passed; ++line) {
      double u = std::fmod(0.5 + line * 0.7548776662466927, 1.0);  // A low-discrepancy sequence.
      double v = std::fmod(0.4 + line * 0.5698402909980532, 1.0);
      if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
      }
      const Vec3 point = triangle[0] + (triangle[1] - triangle[0]) * u + (triangle[2] - triangle[0]) * v;
      const std::vector<Crossing> crossings = crossings_beyond({-infinity, point.y, point.z});
      if (!crossings.empty()) sum += length_inside(crossings) / static_cast<double>(crossings.size());
    }
  }
  return sum * area_per_line;
}

}  // namespace octosph::geometry
