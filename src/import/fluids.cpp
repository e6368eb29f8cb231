// Blocks and models become the very particles that SPlisHSPlasH would start with.
#include <fmt/format.h>

#include <numeric>
#include <random>

#include "core/text.h"
#include "formats/mesh_files.h"
#include "formats/particle_files.h"
#include "geometry/mesh_interior.h"
#include "import/parts.h"

namespace octosph::importer::splish {
namespace {

// A mesh may fill as little of its bounds as this before the search through them is refused.
constexpr double SPARSEST_MODEL = 1.0 / 8;

void check_room(const Import& import, const Settings& source, double particles) {
  if (particles <= double(import.room)) return;
  source.value().fail(
      fmt::format("needs room for about {:.3g} particles, and memory holds at most {}; check particleRadius", particles,
                  import.room));
}

// Between rows that nest, and between such layers.
template <class Real>
std::array<Real, 2> close_pitches(Real diameter) {
  return {std::sqrt(Real(3)) * diameter / 2 + Real(1e-9), std::sqrt(Real(6)) * diameter / 3 + Real(1e-9)};
}

struct BlockLattice {
  int mode = 0;
  std::array<float, 3> pitch{};
  Vec3 first{};
  Vec3 counts{};

  [[nodiscard]] double size() const { return counts.x * counts.y * counts.z; }
};

// The counts hang on rounding, so they are found in floats, as there.
BlockLattice block_lattice(const Import& import, const Settings& block) {
  const int mode = block.choice("denseMode", 0, 2);
  const auto diameter = float(import.diameter);
  const auto [row, layer] = close_pitches(diameter);
  const std::array pitch{mode == 2 ? layer : diameter, mode == 0 ? diameter : row, diameter};
  const std::array unusable{mode == 0 ? 0 : pitch[0], 0.0F, mode == 0 ? 0 : diameter};
  const Vec3 scale = block.scale();
  const Vec3 translation = block.vector("translation");
  const Vec3 start = block.vector("start");
  const Vec3 end = block.vector("end");
  Vec3 counts;
  for (int axis = 0; axis < 3; ++axis) {
    const auto placed = [&](Vec3 corner) {
      const volatile float product = float(scale[axis]) * float(corner[axis]);  // Rounded before it is added to.
      return product + float(translation[axis]);
    };
    counts[axis] = std::round((placed(end) - placed(start) - unusable[axis]) / pitch[axis]) - 1;
  }
  if (!(std::min({counts.x, counts.y, counts.z}) > 1)) return {};
  if (import.is_planar) counts.z = 1;
  return {mode, pitch, scaled(scale, start) + translation + Vec3{1, 1, 1} * import.diameter, counts};
}

std::vector<Vec3> block_points(const Import& import, const Settings& block) {
  const auto [mode, pitch, first, counts] = block_lattice(import, block);
  const double radius = import.diameter / 2;
  std::vector<Vec3> points;
  for (int i = 0; i < counts.x; ++i) {
    for (int j = 0; j < counts.y; ++j) {
      const bool is_even = j % 2 == 0;
      Vec3 shift;
      if (mode == 1) shift = is_even ? Vec3{0, 0, radius} : Vec3{radius, 0, 0};
      if (mode == 2) shift = {is_even ? pitch[0] / 2 : 0, 0, i % 2 == 0 ? radius : is_even ? 2 * radius : 0};
      for (int k = 0; k < counts.z; ++k) {
        points.push_back(first + shift + Vec3{double(i) * pitch[0], double(j) * pitch[1], double(k) * pitch[2]});
      }
    }
  }
  return points;
}

// Its lattices differ from a block's.
std::vector<Vec3> mesh_points(const Import& import, const Settings& model, geometry::TriangleMesh mesh) {
  const Vec3 scale = model.scale();
  for (Vec3& vertex : mesh.vertices) vertex = scaled(scale, vertex);
  const geometry::MeshInterior interior(mesh, geometry::MeshInterior::Sheets::capped);
  const bool inverts = model.flag("invert");
  const int mode = model.choice("denseMode", 0, 2);
  const double diameter = import.diameter;
  const double radius = diameter / 2;
  const auto [row, layer] = close_pitches(diameter);
  const Vec3 pitch =
      std::array<Vec3, 3>{{{diameter, diameter, diameter}, {diameter, row, diameter}, {row, layer, diameter}}}[mode];
  const Box bounds = bounds_of(mesh.vertices);
  Vec3 counts;
  for (int axis = 0; axis < 3; ++axis)
    counts[axis] = std::floor((bounds.max[axis] - bounds.min[axis]) / pitch[axis]) + 1;
  check_room(import, model, SPARSEST_MODEL * counts.x * counts.y * counts.z);

  std::vector<Vec3> points;
  for (int k = 0; k < counts.z; ++k) {
    for (int j = 0; j < counts.y; ++j) {
      const bool is_even = j % 2 == 0;
      for (int i = 0; i < counts.x; ++i) {
        Vec3 shift{radius, radius, radius};
        if (mode == 1) shift = is_even ? Vec3{0, radius, radius} : Vec3{radius, radius, 0};
        if (mode == 2) {
          shift = is_even ? Vec3{0, radius, radius} : Vec3{pitch.x / 2, radius, 2 * radius};
          if (i % 2 == 1) shift.z += is_even ? radius : -radius;
        }
        const Vec3 point = bounds.min + shift + scaled(pitch, {double(i), double(j), double(k)});
        if (overlaps(bounds, {point, point}) && interior.contains(point) != inverts) points.push_back(point);
      }
      check_room(import, model, double(points.size()));
    }
  }
  return points;
}

std::vector<Vec3> model_points(Import& import, const Settings& model) {
  const auto name = model.find("particleFile");
  if (!name) model.value().fail("needs a particleFile");
  const std::string lower = lower_case(name->as<std::string>());
  std::vector<Vec3> points;
  if (lower.ends_with(".obj") || lower.ends_with(".ply") || lower.ends_with(".stl")) {
    points = mesh_points(import, model, read_named_file(import, *name, formats::read_mesh));
    import.notes.add(
        "FluidModels: a mesh is filled up to its triangles, and not to a distance map, so counts may differ");
  } else {
    points = read_named_file(import, *name, [&](const auto& file) {
               return formats::read_points_file(file, import.room);
             }).positions;
    const double scale = model.scale().x;
    for (Vec3& point : points) point = scale * point;
  }
  const Quaternion turn = model.rotation();
  const Vec3 translation = model.vector("translation");
  for (Vec3& point : points) point = turn * point + translation;
  return points;
}

void add_fluid(Import& import, const Settings& source, Points points) {
  if (points.positions.empty()) {
    return import.notes.add(fmt::format("{}: left out, as it is too small for its particles", source.value().key()));
  }
  if (import.is_planar) {
    for (Vec3& position : points.positions) position.z = 0;
  }
  if (const Vec3 spin = source.vector("initialAngularVelocity"); spin != Vec3{}) {
    const Vec3 mean =
        std::accumulate(points.positions.begin(), points.positions.end(), Vec3{}) / double(points.positions.size());
    for (const Vec3 position : points.positions) points.velocities.push_back(cross(spin, position - mean));
  }
  grow(import.extent, bounds_of(points.positions));
  import.room -= points.positions.size();

  scene::Json& fluids = import.scene.json["fluids"];
  std::filesystem::path file = import.target.stem();
  file += fmt::format("_fluid_{}.csv", fluids.size());
  scene::Json fluid{{"points", path_text(file)}, {"material", import.material_of(source)}};
  if (const Vec3 velocity = source.vector("initialVelocity"); velocity != Vec3{})
    fluid["velocity"] = scene::encode(velocity);
  fluids.push_back(fluid);
  import.scene.points[import.target.parent_path() / file] = std::move(points);
}

}  // namespace

void import_fluids(Import& import) {
  const std::vector<Settings> blocks = import.root.list("FluidBlocks");
  double total = 0;
  for (const Settings& block : blocks) check_room(import, block, total += block_lattice(import, block).size());
  for (const Settings& block : blocks) add_fluid(import, block, {.positions = block_points(import, block)});
  for (const Settings& model : import.root.list("FluidModels"))
    add_fluid(import, model, {.positions = model_points(import, model)});
}

void roughen_fluids(Import& import, const std::string& material) {
  constexpr double MOST_SHIFT = 0.05;
  std::mt19937 engine;
  const auto shift = [&] { return (double(engine()) * 0x1p-31 - 1) * MOST_SHIFT * import.diameter; };
  if (!import.scene.json.contains("fluids")) return;
  for (const scene::Json& fluid : import.scene.json["fluids"]) {
    if (fluid["material"] != material) continue;
    Points& points = import.scene.points.at(import.target.parent_path() / path_of(fluid["points"].get<std::string>()));
    for (Vec3& point : points.positions) point += Vec3{shift(), shift(), shift()};
    import.notes.add("liquid with surface tension starts up to a twentieth of a diameter off its lattice");
  }
}

}  // namespace octosph::importer::splish
