#include "setup/nozzles.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fill/scene_shapes.h"
#include "geometry/surfaces.h"
#include "scene/moving_parts.h"
#include "scene/nozzle.h"
#include "scene/plane.h"
#include "scene/problem.h"
#include "sph/boundary/wall_contacts.h"

namespace octosph::setup {
namespace {

// In spacings. Where housing and piston coincided, rounding would choose which of them the liquid feels.
constexpr double HOUSING_OUTSET = 0.01;

// The piston stands out further than precedence favors a wall that the nozzle is flush with.
constexpr double PISTON_LEAD = 2.5 * sph::PRECEDENCE_GAP;

// The opening as rows of equal cells, one for each particle of a layer, which have its area between them.
struct Grid {
  double cell_width = 0;
  double cell_height = 0;
  std::vector<std::int64_t> rows;  // How many cells each has. It is centred.

  [[nodiscard]] double cells() const { return double(std::reduce(rows.begin(), rows.end())); }
  [[nodiscard]] double height_of(std::size_t row) const {
    return (double(row) + 0.5 - double(rows.size()) / 2) * cell_height;
  }
  /// Of the housing, in the nozzle's axes.
  [[nodiscard]] Box box_of(std::size_t row, double spacing) const {
    const double half_width = double(rows[row]) * cell_width / 2;
    return {{-half_width, height_of(row) - cell_height / 2, -scene::HOUSING_DEPTH * spacing},
            {half_width, height_of(row) + cell_height / 2, 0}};
  }
};

// The cells of a lattice whose centres lie in a disc. `shift` is 0 if one is in the middle, and 0.5 if a corner is.
Grid disc_grid(double radius, double spacing, double shift) {
  const auto count_within = [&](double reach) {
    return std::llround(2 * (std::floor(reach / spacing + shift) - shift) + 1);
  };
  Grid grid{spacing, spacing, std::vector<std::int64_t>(count_within(radius))};
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    grid.rows[row] = count_within(std::sqrt(std::max(radius * radius - std::pow(grid.height_of(row), 2), 0.0)));
  }
  return grid;
}

Grid grid_of(const Emitter& emitter, const Scene& scene) {
  const double spacing = scene.spacing;
  const auto [width, height] = scene::nozzle_sides(emitter);
  if (emitter.size) {
    const auto count_in = [&](double side) { return std::max<std::int64_t>(std::llround(side / spacing), 1); };
    const std::int64_t columns = scene::is_planar(scene) ? 1 : count_in(width);
    return {width / double(columns), height / double(count_in(height)), std::vector(count_in(height), columns)};
  }
  const double area = scene::nozzle_area(emitter);
  // Cells should be nearly a spacing wide, and none should stick out.
  const auto misfit = [&](const Grid& grid) {
    if (grid.cells() == 0) return HUGE_VAL;
    return std::abs(std::log(grid.cells() * spacing * spacing / area)) +
           double(grid.rows.size()) / std::sqrt(grid.cells());
  };
  Grid grid = std::ranges::min(disc_grid(width / 2, spacing, 0), disc_grid(width / 2, spacing, 0.5), {}, misfit);
  grid.cell_width = grid.cell_height = std::sqrt(area / grid.cells());
  return grid;
}

Vec3 in_world(const Emitter& emitter, const std::array<Vec3, 3>& axes, Vec3 local) {
  return emitter.center + local.x * axes[0] + local.y * axes[1] + local.z * axes[2];
}

// It has the cells' ragged outline. With a smooth one, the outermost particles would start too near the liquid around.
geometry::TriangleMesh plug_of(const Emitter& emitter, const Scene& scene, bool is_housing) {
  const double spacing = scene.spacing;
  const double outset = is_housing ? HOUSING_OUTSET * spacing : 0;
  const double front = is_housing ? -outset : PISTON_LEAD * spacing;
  const Grid grid = grid_of(emitter, scene);
  const std::array<Vec3, 3> axes = scene::nozzle_axes(emitter);
  geometry::TriangleMesh mesh;
  for (std::size_t row = 0, last = 0; row < grid.rows.size(); row = ++last) {
    while (last + 1 < grid.rows.size() && grid.rows[last + 1] == grid.rows[row]) ++last;
    const Box box{grid.box_of(row, spacing).min - Vec3{outset, outset, outset},
                  grid.box_of(last, spacing).max + Vec3{outset, outset, front}};
    const geometry::TriangleMesh part = geometry::primitive_surface({"", {box}}, spacing);
    const auto first = std::uint32_t(mesh.vertices.size());
    for (const Vec3& vertex : part.vertices) mesh.vertices.push_back(in_world(emitter, axes, vertex));
    for (const auto& [a, b, c] : part.triangles) mesh.triangles.push_back({first + a, first + b, first + c});
  }
  return mesh;
}

bool is_fixed(const Solid& solid) { return !solid.motion && !solid.is_free() && !scene::deforms(solid.shape); }

// For each solid, whether the emitter keeps its place against it.
std::vector<bool> solids_fixed_to(const Emitter& emitter, const Scene& scene) {
  const std::optional<std::size_t> carrier = scene::carrier_of(emitter, scene);
  std::vector<bool> are_fixed(scene.solids.size());
  if (!scene::can_move(emitter)) std::transform(scene.solids.begin(), scene.solids.end(), are_fixed.begin(), is_fixed);
  if (carrier) are_fixed[*carrier] = true;
  return are_fixed;
}

// Empty if no emitter moves.
std::vector<bodies::Body> housings_at_start(const Scene& scene, const fill::Layout& layout) {
  if (std::ranges::none_of(scene.emitters, scene::can_move)) return {};
  const bodies::Bodies bodies(scene, layout.surfaces, {layout.particles, layout.ranks});
  return {bodies.housings().begin(), bodies.housings().end()};
}

// Whether a wall that counts lies between two points, or just past the second.
bool is_walled_off(const std::vector<bool>& counts, std::span<const uint4> walls, const Coordinates& coordinates,
                   Vec3 from, Vec3 to) {
  float3 offset = coordinates.in_spacings(to - from);
  offset += offset * (sph::STANDOFF / max(length(offset), sph::STANDOFF));
  sph::FacetCursor cursor = sph::facets_near(walls.data(), coordinates.position(from), length(offset));
  while (enter_next_solid(walls.data(), coordinates.space(), cursor)) {
    const bool blocks = solid_of(cursor) < counts.size() && counts[solid_of(cursor)];
    if (blocks && next_crossed_facet(walls.data(), cursor, cursor.place + offset)) return true;
  }
  return false;
}

void drop_blocked(const Scene& scene, sph::Nozzle& nozzle, std::span<const uint4> walls,
                  const Coordinates& coordinates) {
  const Vec3 ahead = scene::nozzle_axes(nozzle.emitter)[2] * (nozzle.pitch / 2);
  const Vec3 margin = Vec3{1, 1, 1} * (0.5 * sph::STANDOFF * scene.spacing);
  fill::SceneShapes shapes(scene);
  std::vector<bool> is_sheet(scene.solids.size());
  const std::vector<bool> are_fixed = solids_fixed_to(nozzle.emitter, scene);
  for (std::size_t index = 0; index < scene.solids.size(); ++index) {
    const Solid& solid = scene.solids[index];
    if (!are_fixed[index]) continue;
    const auto region =
        solid.container ? std::nullopt
                        : shapes.region(solid.shape, fill::solid_key(index), geometry::MeshInterior::Sheets::ignored);
    is_sheet[index] = !region;
    if (!region) continue;
    std::erase_if(nozzle.layer, [&](Vec3 point) {
      return region->side_of(geometry::block_of({point + ahead - margin, point + ahead + margin})) !=
             geometry::Side::outside;
    });
  }
  std::erase_if(nozzle.layer, [&](Vec3 point) {
    return is_walled_off(is_sheet, walls, coordinates, nozzle.emitter.center + ahead, point + ahead);
  });
}

}  // namespace

void add_nozzle_solids(Scene& scene, std::vector<geometry::TriangleMesh>& surfaces) {
  for (const bool is_housing : {true, false}) {
    for (const Emitter& emitter : scene.emitters) {
      scene.solids.push_back({.name = "", .shape = {Mesh{}}, .slip = is_housing ? Slip::free : Slip::automatic});
      surfaces.push_back(plug_of(emitter, scene, is_housing));
    }
  }
}

void clear_housings(const Scene& scene, fill::Layout& layout) {
  const double margin = 0.45 * scene.spacing;
  const std::vector<bodies::Body> housings = housings_at_start(scene, layout);
  for (std::size_t index = 0; index < scene.emitters.size(); ++index) {
    const Emitter& emitter = scene.emitters[index];
    const std::array<Vec3, 3> axes = scene::nozzle_axes(emitter);
    const Grid grid = grid_of(emitter, scene);
    const auto is_housed = [&](Vec3 point) {
      const Vec3 offset = (scene::can_move(emitter) ? housings[index].in_scene(point) : point) - emitter.center;
      const Vec3 local{dot(offset, axes[0]), dot(offset, axes[1]), dot(offset, axes[2])};
      if (local.z > margin || local.z < -scene::HOUSING_DEPTH * scene.spacing - margin) return false;
      for (std::size_t row = 0; row < grid.rows.size(); ++row) {
        const Box box = grid.box_of(row, scene.spacing);
        if (std::max({std::abs(local.x) - box.max.x, local.y - box.max.y, box.min.y - local.y}) < margin) return true;
      }
      return false;
    };
    for (std::size_t fluid = 0; fluid < layout.particles.size(); ++fluid) {
      std::vector<Vec3>& points = layout.particles[fluid];
      std::vector<Vec3>& velocities = layout.velocities[fluid];
      std::size_t kept = 0;
      for (std::size_t i = 0; i < velocities.size(); ++i) {
        if (!is_housed(points[i])) velocities[kept++] = velocities[i];
      }
      velocities.resize(kept);
      layout.left_out += layout.ranks->sum(std::erase_if(points, is_housed));
    }
  }
}

bool is_crowded(const Scene& scene, const Emitter& emitter, std::span<const uint4> walls,
                const Coordinates& coordinates) {
  const Vec3 ahead = scene::nozzle_axes(emitter)[2] * scene.spacing;
  return is_walled_off(solids_fixed_to(emitter, scene), walls, coordinates, emitter.center + sph::STANDOFF * ahead,
                       emitter.center + (JET_ROOM - sph::STANDOFF) * ahead);
}

sph::Nozzle nozzle_of(const Scene& scene, const Emitter& emitter, const std::string& key, std::span<const uint4> walls,
                      const Coordinates& coordinates) {
  if (!coordinates.holds(emitter.center)) {
    throw scene::scene_error(scene, key, "lies more than two billion spacings from the first liquid");
  }
  const Grid grid = grid_of(emitter, scene);
  const std::array<Vec3, 3> axes = scene::nozzle_axes(emitter);
  sph::Nozzle nozzle{
      emitter, {}, std::pow(scene.spacing, 3) / (scene::slab_share(scene) * grid.cell_width * grid.cell_height)};
  for (std::size_t row = 0; row < grid.rows.size(); ++row) {
    for (std::int64_t cell = 0; cell < grid.rows[row]; ++cell) {
      const double x = grid.box_of(row, scene.spacing).min.x + (double(cell) + 0.5) * grid.cell_width;
      nozzle.layer.push_back(in_world(emitter, axes, {x, grid.height_of(row), 0}));
    }
  }
  nozzle.carrier = scene::carrier_of(emitter, scene);
  drop_blocked(scene, nozzle, walls, coordinates);
  if (nozzle.layer.empty())
    throw scene::scene_error(scene, key, "the nozzle lies inside a solid, so it can emit nothing");
  return nozzle;
}

}  // namespace octosph::setup
