#include "geometry/mesh_quadrature.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "geometry/element_merger.h"
#include "geometry/mesh_interior.h"

namespace octosph::geometry {
namespace {

// A slanted surface meets about 1.5 cells for each cell's face of its area, and this is the root of that.
constexpr double CELL_PER_PITCH = 1.22;

// The most by which an estimate of the number of elements is taken to be too high.
constexpr double ESTIMATE_MARGIN = 3;

// Where two parts meet, a piece is halved this often to find how much of it is buried.
constexpr int CONTACT_HALVINGS = 8;

// How far to each side of a piece the interior is probed, as a share of the mesh's size.
constexpr double PROBE_SHARE = 1e-6;

ConvexPolygon wanted_part(const Triangle& triangle, const QuadratureRequest& request) {
  if (request.is_end_face(bounds_of(triangle), area_vector(triangle))) return {};
  return clipped(triangle, request.window);
}

/// Cuts triangles along a grid, finds which way each piece faces, and merges the pieces.
class MeshSampler {
 public:
  MeshSampler(const TriangleMesh& mesh, const QuadratureRequest& request, const Box& bounds)
      : request_(request),
        interior_(mesh, request.is_shell ? MeshInterior::Sheets::capped : MeshInterior::Sheets::ignored),
        bounds_(bounds),
        probe_(PROBE_SHARE * longest_side(bounds)) {
    for (int axis = 0; axis < 3; ++axis) {
      const double extent = std::max(bounds.max[axis] - bounds.min[axis], probe_);
      cell_counts_[axis] = std::ceil(extent / (CELL_PER_PITCH * request.pitch));
      cell_size_[axis] = extent / cell_counts_[axis];
    }
    const std::vector<RepairedPart> parts = repaired_parts(mesh);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      std::size_t first_cap = parts[part].triangles.size();
      for (const RepairedPart::Hole& hole : parts[part].holes) first_cap -= hole.edges;
      for (std::size_t at = 0; at < parts[part].triangles.size(); ++at) {
        if (at < first_cap || !request.is_shell) faces_.push_back({parts[part].triangles[at], part, at >= first_cap});
      }
    }
    if (parts.size() > 1 && !interior_.empty()) {
      tree_ = BoxTree(faces_, [](const PartFace& face) { return bounds_of(face.corners); });
    }
  }

  /// The pieces themselves, in the place of `elements`.
  std::optional<std::vector<Panel>> panels() {
    std::vector<Panel>& panels = panels_.emplace();
    for (const PartFace& face : faces_) {
      add_face(face);
      if (static_cast<double>(panels.size()) > request_.most_elements) return std::nullopt;
    }
    return std::move(panels);
  }

  std::vector<AreaElement> elements() {
    for (const PartFace& face : faces_) {
      add_face(face);
      const std::size_t cells = std::max(bounding_.cell_count(), sheets_.cell_count());
      if (static_cast<double>(cells) > ESTIMATE_MARGIN * request_.most_elements) return {};
    }

    std::vector<AreaElement> elements = bounding_.elements();
    fit_to_moments(elements, wanted_moments());
    if (request_.is_shell) add_other_sides(elements);
    std::vector<AreaElement> sheets = sheets_.elements();
    add_other_sides(sheets);
    elements.insert(elements.end(), sheets.begin(), sheets.end());
    for (AreaElement& element : elements) element.place += bounds_.min;
    return elements;
  }

 private:
  struct PartFace {
    Triangle corners;
    std::size_t part = 0;
    bool is_cap = false;
  };

  enum class Facing { outward, inward, buried, both_ways };

  [[nodiscard]] Facing facing_of(const AreaElement& piece) const {
    const Vec3 step = piece.area * (probe_ / length(piece.area));
    const bool is_filled_behind = interior_.contains(piece.place - step);
    if (!interior_.contains(piece.place + step)) return is_filled_behind ? Facing::outward : Facing::both_ways;
    if (!is_filled_behind) return Facing::inward;
    return request_.is_shell ? Facing::both_ways : Facing::buried;
  }

  /// Whether another part than the face's, with a number below `limit`, passes through a box.
  [[nodiscard]] bool meets_part_below(std::size_t limit, const PartFace& face, const Box& box) const {
    const Box reach = padded(box, probe_);
    return tree_.any_of(reach, [&](std::uint32_t index) {
      const PartFace& other = faces_[index];
      return other.part != face.part && other.part < limit && intersects(other.corners, reach);
    });
  }

  [[nodiscard]] double cell_along(int axis, double coordinate) const {
    return std::clamp(std::floor((coordinate - bounds_.min[axis]) / cell_size_[axis]), 0.0, cell_counts_[axis] - 1);
  }

  void add_face(const PartFace& face) {
    const ConvexPolygon polygon = wanted_part(face.corners, request_);
    const AreaElement whole = element_of(polygon);
    if (length(whole.area) == 0) return;
    const bool is_alone = !meets_part_below(faces_.size(), face, bounds_of(polygon));
    add_by_cell(face, polygon, is_alone ? std::optional(facing_of(whole)) : std::nullopt);
  }

  void add_by_cell(const PartFace& face, const ConvexPolygon& polygon, std::optional<Facing> facing) {
    if (polygon.size() < 3) return;
    const Box box = bounds_of(polygon);
    GridCell cell{};
    for (int axis = 0; axis < 3; ++axis) {
      // The slack keeps a polygon that ends on a cell's face out of the next cell.
      const double slack = 1e-3 * cell_size_[axis];
      const double first = cell_along(axis, box.min[axis] + slack);
      const double last = cell_along(axis, box.max[axis] - slack);
      cell[axis] = static_cast<std::int64_t>(first);
      if (last <= first) continue;
      const double level = bounds_.min[axis] + std::ceil((first + last) / 2) * cell_size_[axis];
      if (level <= box.min[axis] || level >= box.max[axis]) continue;  // By rounding, far from the origin.
      for (const double side : {-1.0, 1.0}) add_by_cell(face, clipped(polygon, axis, level, side), facing);
      return;
    }
    if (facing) {
      add_piece(face, cell, polygon, *facing);
    } else {
      add_among_parts(face, cell, polygon, CONTACT_HALVINGS);
    }
  }

  void add_among_parts(const PartFace& face, const GridCell& cell, const ConvexPolygon& polygon, int halvings) {
    const AreaElement piece = element_of(polygon);
    if (length(piece.area) == 0) return;
    const Box box = bounds_of(polygon);
    if (halvings > 0 && meets_part_below(faces_.size(), face, box)) {
      const int axis = longest_axis(box.max - box.min);
      for (const double side : {-1.0, 1.0}) {
        add_among_parts(face, cell, clipped(polygon, axis, middle(box)[axis], side), halvings - 1);
      }
    } else if (!meets_part_below(face.part, face, {piece.place, piece.place})) {  // Flush faces count once.
      add_piece(face, cell, polygon, facing_of(piece));
    }
  }

  void add_panel(std::vector<Panel>& panels, ConvexPolygon corners, Facing facing) const {
    if (facing == (request_.is_shell ? Facing::outward : Facing::inward)) std::ranges::reverse(corners);
    panels.push_back({std::move(corners), request_.is_shell || facing == Facing::both_ways});
  }

  void add_piece(const PartFace& face, const GridCell& cell, const ConvexPolygon& polygon, Facing facing) {
    AreaElement piece = element_of(polygon);
    if (facing == Facing::buried || (facing == Facing::both_ways && face.is_cap) || length(piece.area) == 0) return;
    if (panels_) return add_panel(*panels_, polygon, facing);
    piece.place = piece.place - bounds_.min;
    if (facing == Facing::both_ways) return sheets_.add(cell, piece);
    if (facing == Facing::inward) piece.area = -piece.area;
    bounding_.add(cell, piece);
    moments_.add(piece);
  }

  /// The pieces of overlapping parts close only roughly, but those of a whole interior are known to close.
  [[nodiscard]] AreaMoments wanted_moments() const {
    const Box whole = interior_.bounds();
    const Box kept = intersection(whole, request_.ends);
    if (request_.is_shell || kept.min != whole.min || kept.max != whole.max) return moments_;
    const double volume = moments_.volume();
    return {{}, {{{volume, 0, 0}, {0, volume, 0}, {0, 0, volume}}}};
  }

  QuadratureRequest request_;
  MeshInterior interior_;
  Box bounds_;  ///< The merged places are relative to its low corner.
  double probe_;
  Vec3 cell_counts_;
  Vec3 cell_size_;
  std::vector<PartFace> faces_;
  BoxTree tree_;  ///< Of the faces, if one part could bury another.
  ElementMerger bounding_{false};
  ElementMerger sheets_{true};
  AreaMoments moments_;  ///< Of the bounding pieces.
  std::optional<std::vector<Panel>> panels_;
};

struct WantedSurface {
  Box bounds = empty_bounds();
  double area = 0;
  double estimate = 0;  ///< Of the number of elements.
};

WantedSurface wanted_surface(const TriangleMesh& mesh, const QuadratureRequest& request) {
  WantedSurface wanted;
  double longest = 0;
  for (const Face& face : mesh.triangles) {
    const ConvexPolygon polygon = wanted_part(triangle_of(mesh, face), request);
    const double size = length(element_of(polygon).area);
    if (size == 0) continue;
    wanted.area += size;
    const Box own = bounds_of(polygon);
    grow(wanted.bounds, own);
    longest = std::max(longest, longest_side(own));
  }
  wanted.estimate = std::max(wanted.area / request.pitch, longest) / request.pitch;
  return wanted;
}

}  // namespace

void add_other_sides(std::vector<AreaElement>& elements) {
  const std::size_t count = elements.size();
  elements.reserve(2 * count);
  for (std::size_t at = 0; at < count; ++at) elements.push_back({elements[at].place, -elements[at].area});
}

std::vector<AreaElement> mesh_quadrature(const TriangleMesh& mesh, const QuadratureRequest& request) {
  const auto [bounds, area, estimate] = wanted_surface(mesh, request);
  if (area == 0 || estimate > ESTIMATE_MARGIN * request.most_elements) return {};
  return MeshSampler(mesh, request, bounds).elements();
}

std::optional<std::vector<Panel>> mesh_panels(const TriangleMesh& mesh, const QuadratureRequest& request) {
  const auto [bounds, area, estimate] = wanted_surface(mesh, request);
  if (area == 0) return std::vector<Panel>();
  if (estimate > CELL_PER_PITCH * CELL_PER_PITCH * request.most_elements) return std::nullopt;
  return MeshSampler(mesh, request, bounds).panels();
}

}  // namespace octosph::geometry
