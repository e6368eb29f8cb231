#include "geometry/mesh_simplification.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include "geometry/nearest_point.h"

namespace octosph::geometry {
namespace {

using Index = std::uint32_t;

constexpr Index NONE = std::numeric_limits<Index>::max();

// A vertex stays if it has more faces. That bounds the work, and keeps a flat face from becoming one fan of slivers.
constexpr std::size_t MOST_FACES = 16;

// A face may not turn further than this in a collapse, or it could fold over its neighbor.
constexpr double LEAST_COSINE = 0.8;

// In tolerances: how far a vertex may move out of the planes of its faces. That bounds the error between the vertices.
constexpr double MOST_RISE = 5;

// Of two ways that rise alike, as on a plane, the shorter one leaves better triangles.
constexpr double COST_OF_LENGTH = 1e-3;

constexpr std::size_t MOST_TRIES = 3;

// A round that takes out a smaller share of the faces is the last.
constexpr double LEAST_PROGRESS = 0.02;

// It is zero if there is no area.
Vec3 normal_of(const Triangle& corners) {
  const Vec3 area = area_vector(corners);
  return area / (length(area) + std::numeric_limits<double>::min());
}

bool has_corner(const Face& face, Index vertex) { return std::ranges::find(face, vertex) != face.end(); }

Face with_corner_moved(Face face, Index from, Index to) {
  std::ranges::replace(face, from, to);
  return face;
}

class Simplifier {
 public:
  Simplifier(const TriangleMesh& mesh, double tolerance)
      : vertices_(mesh.vertices), tolerance_(tolerance), faces_(mesh.triangles) {}

  /// Tries each vertex once. Returns whether another round is worth its time.
  bool do_round(const std::vector<bool>& must_stay) {
    list_faces_by_vertex();
    for (Index vertex = 0; vertex < vertices_.size(); ++vertex) {
      if (!has_gained_faces_[vertex] && !must_stay[vertex] && gather_fan(vertex)) try_to_remove(vertex);
    }
    const std::size_t before = faces_.size();
    drop_collapsed_faces();
    return double(before - faces_.size()) > LEAST_PROGRESS * double(before);
  }

  [[nodiscard]] TriangleMesh result() const {
    TriangleMesh mesh{{}, faces_};
    std::vector<Index> numbers(vertices_.size(), NONE);
    for (Face& face : mesh.triangles) {
      for (Index& corner : face) {
        if (numbers[corner] == NONE) {
          numbers[corner] = Index(mesh.vertices.size());
          mesh.vertices.push_back(vertices_[corner]);
        }
        corner = numbers[corner];
      }
    }
    return mesh;
  }

 private:
  struct Spoke {
    Index end = 0;
    int faces = 0;
    double cost = 0;
  };

  [[nodiscard]] Triangle corners_of(const Face& face) const {
    return {vertices_[face[0]], vertices_[face[1]], vertices_[face[2]]};
  }

  void list_faces_by_vertex() {
    starts_.assign(vertices_.size() + 1, 0);
    for (const Face& face : faces_) {
      for (const Index corner : face) ++starts_[corner];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    by_vertex_.resize(3 * faces_.size());
    for (Index face = 0; face < faces_.size(); ++face) {
      for (const Index corner : faces_[face]) by_vertex_[--starts_[corner]] = face;
    }
    has_gained_faces_.assign(vertices_.size(), false);
  }

  void drop_collapsed_faces() {
    std::size_t kept = 0;
    for (std::size_t face = 0; face < faces_.size(); ++face) {
      if (faces_[face][0] == NONE) continue;
      faces_[kept] = faces_[face];
      first_held_[kept++] = first_held_[face];
    }
    faces_.resize(kept);
  }

  // Returns whether the vertex has faces, and few enough.
  bool gather_fan(Index vertex) {
    if (starts_[vertex + 1] - starts_[vertex] > MOST_FACES) return false;
    fan_.clear();
    normals_.clear();
    spokes_.clear();
    for (std::size_t at = starts_[vertex]; at < starts_[vertex + 1]; ++at) {
      const Face& face = faces_[by_vertex_[at]];
      if (face[0] == NONE) continue;
      if (std::ranges::count(face, vertex) > 1) return false;
      fan_.push_back(by_vertex_[at]);
      normals_.push_back(normal_of(corners_of(face)));
      for (const Index corner : face) {
        if (corner == vertex) continue;
        const auto known = std::ranges::find(spokes_, corner, &Spoke::end);
        ++(known != spokes_.end() ? *known : spokes_.emplace_back(Spoke{.end = corner})).faces;
      }
    }
    return !fan_.empty();
  }

  // Where a sheet ends, or several meet, a vertex may move only along that rim.
  bool keep_spokes_along_rim(Index vertex) {
    const auto is_inner = [](const Spoke& spoke) { return spoke.faces == 2; };
    if (std::ranges::all_of(spokes_, is_inner)) return true;
    std::erase_if(spokes_, is_inner);
    if (spokes_.size() != 2) return false;
    const Vec3 place = vertices_[vertex];
    return length(nearest_on_segment(vertices_[spokes_[0].end], vertices_[spokes_[1].end], place) - place) <=
           tolerance_;
  }

  void try_to_remove(Index vertex) {
    if (!keep_spokes_along_rim(vertex)) return;
    for (Spoke& spoke : spokes_) {
      const Vec3 move = vertices_[spoke.end] - vertices_[vertex];
      double rise = 0;
      for (const Vec3 normal : normals_) rise = std::max(rise, std::abs(dot(normal, move)));
      spoke.cost = rise > MOST_RISE * tolerance_ ? HUGE_VAL : rise + COST_OF_LENGTH * length(move);
    }
    std::ranges::sort(spokes_, {}, [](const Spoke& spoke) { return std::pair(spoke.cost, spoke.end); });
    for (const Spoke& spoke : std::span(spokes_).first(std::min(spokes_.size(), MOST_TRIES))) {
      if (spoke.cost == HUGE_VAL) return;
      if (find_new_faces(vertex, spoke.end) && find_new_holders(vertex)) return collapse(vertex, spoke.end);
    }
  }

  bool find_new_faces(Index vertex, Index target) {
    new_faces_.clear();
    for (std::size_t at = 0; at < fan_.size(); ++at) {
      if (has_corner(faces_[fan_[at]], target)) continue;
      const Triangle corners = corners_of(with_corner_moved(faces_[fan_[at]], vertex, target));
      const Vec3 normal = normal_of(corners);
      if (dot(normal, normals_[at]) < LEAST_COSINE) return false;
      new_faces_.push_back({fan_[at], corners, normal});
    }
    return true;
  }

  // Each vertex that has been taken out is held by a face that passes within the tolerance of it.
  bool find_new_holders(Index vertex) {
    holders_.clear();
    const auto find_holder = [&](Index held) {
      const Vec3 point = vertices_[held];
      const auto holder = std::ranges::find_if(new_faces_, [&](const NewFace& face) {
        return std::abs(dot(face.normal, point - face.corners[0])) <= tolerance_ &&
               length(nearest_on_triangle(face.corners, point) - point) <= tolerance_;
      });
      if (holder == new_faces_.end()) return false;
      holders_.emplace_back(held, holder->number);
      std::iter_swap(new_faces_.begin(), holder);  // The next point lies nearby.
      return true;
    };
    if (!find_holder(vertex)) return false;
    for (const Index face : fan_) {
      for (Index held = first_held_[face]; held != NONE; held = next_held_[held]) {
        if (!find_holder(held)) return false;
      }
    }
    return true;
  }

  void collapse(Index vertex, Index target) {
    for (const Index number : fan_) {
      Face& face = faces_[number];
      face = has_corner(face, target) ? Face{NONE, NONE, NONE} : with_corner_moved(face, vertex, target);
      first_held_[number] = NONE;
    }
    for (const auto& [held, face] : holders_) next_held_[held] = std::exchange(first_held_[face], held);
    has_gained_faces_[target] = true;
  }

  struct NewFace {
    Index number = 0;
    Triangle corners;
    Vec3 normal;
  };

  std::span<const Vec3> vertices_;
  double tolerance_;
  std::vector<Face> faces_;
  std::vector<Index> first_held_ = std::vector<Index>(faces_.size(), NONE);
  std::vector<Index> next_held_ = std::vector<Index>(vertices_.size(), NONE);

  // As a round found them.
  std::vector<std::size_t> starts_;
  std::vector<Index> by_vertex_;
  std::vector<bool> has_gained_faces_;

  // Of the vertex in hand.
  std::vector<Index> fan_;
  std::vector<Vec3> normals_;
  std::vector<Spoke> spokes_;
  std::vector<NewFace> new_faces_;
  std::vector<std::pair<Index, Index>> holders_;
};

}  // namespace

TriangleMesh simplified(const TriangleMesh& mesh, double tolerance, const std::vector<bool>& must_stay) {
  Simplifier simplifier(mesh, tolerance);
  while (simplifier.do_round(must_stay)) {
  }
  return simplifier.result();
}

}  // namespace octosph::geometry
