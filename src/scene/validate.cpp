#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/coordinates.h"
#include "octosph/scene.h"
#include "scene/names.h"
#include "scene/problem.h"
#include "scene/schedule.h"

namespace octosph {
namespace {

constexpr double SMALLEST = 1e-12;

constexpr double MAX_FRAMES = 100'000;  // Their numbers have five digits.
constexpr double MAX_PROBE_ROWS = 100'000'000;
constexpr int MIN_PICTURE_SIDE = 16;
constexpr int MAX_PICTURE_SIDE = 8192;
constexpr double ROUNDING = 1e-6;

using Key = const std::string&;

/// The faces that `open` may name.
std::vector<std::string_view> faces_of(const Shape& shape) {
  static constexpr auto DIRECTIONS = std::to_array<std::string_view>({"-x", "+x", "-y", "+y", "-z", "+z"});
  if (std::holds_alternative<Box>(shape.geometry)) return {DIRECTIONS.begin(), DIRECTIONS.end()};
  const auto* cylinder = std::get_if<Cylinder>(&shape.geometry);
  if (cylinder == nullptr) return {};
  const Vec3 along = cylinder->to - cylinder->from;
  const int axis = std::max({0, 1, 2}, [&](int a, int b) { return std::abs(along[a]) < std::abs(along[b]); });
  return {"from", "to", DIRECTIONS[2 * axis], DIRECTIONS[2 * axis + 1]};
}

template <class Map>
std::string unknown(std::string_view what, std::string_view name, const Map& known) {
  std::vector<std::string_view> names;
  names.reserve(known.size());
  for (const auto& entry : known) names.push_back(entry.first);
  return fmt::format("unknown {} \"{}\"{}", what, name, suggestion(name, names));
}

class Validator {
 public:
  explicit Validator(const Scene& scene) : scene_(scene) {}

  void validate() {
    positive("spacing", scene_.spacing);
    not_negative("duration", scene_.duration);
    finite("gravity", scene_.gravity);
    solver(scene_.solver);
    if (scene_.bounds) geometry("bounds", *scene_.bounds);
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto& interval = scene_.periodic[axis]) period(fmt::format("periodic.{}", AXIS_NAMES[axis]), *interval);
    }
    require(!scene_.materials.empty() && scene_.materials[0].name == Material{}.name, "materials",
            "the first must be water");
    for (const Material& each : scene_.materials) material("materials." + each.name, each);
    for (std::size_t i = 0; i < scene_.solids.size(); ++i) solid(fmt::format("solids.{}", i), scene_.solids[i]);
    require(!scene_.fluids.empty(), "fluids", "the scene has no liquid; list at least one fluid");
    for (std::size_t i = 0; i < scene_.fluids.size(); ++i) fluid(fmt::format("fluids.{}", i), scene_.fluids[i]);
    for (std::size_t i = 0; i < scene_.probes.size(); ++i) probe(fmt::format("probes.{}", i), scene_.probes[i]);
    if (scene_.camera) camera(*scene_.camera);
    output(scene_.output);
  }

 private:
  [[noreturn]] void fail(Key key, std::string_view cause) const { throw scene_error(scene_, key, cause); }

  void require(bool holds, Key key, std::string_view cause) const {
    if (!holds) fail(key, cause);
  }

  void finite(Key key, double value) const {
    if (std::abs(value) <= LARGEST_NUMBER) return;
    fail(key, fmt::format("must be finite and at most {:g} in size, not {}", LARGEST_NUMBER, value));
  }

  void finite(Key key, Vec3 vector) const {
    for (int axis = 0; axis < 3; ++axis) finite(key, vector[axis]);
  }

  void not_negative(Key key, double value) const {
    finite(key, value);
    if (value < 0) fail(key, fmt::format("must not be negative, but is {}", value));
  }

  void positive(Key key, double value) const {
    finite(key, value);
    if (value <= 0) fail(key, fmt::format("must be positive, not {}", value));
    if (value < SMALLEST) fail(key, fmt::format("must be at least {:g}, not {}", SMALLEST, value));
  }

  void ascending(Key key, Interval interval) const {
    finite(key, interval.min);
    finite(key, interval.max);
    require(interval.min < interval.max, key, "the first number must be less than the second");
  }

  void period(Key key, Interval interval) const {
    ascending(key, interval);
    const double spacings = (interval.max - interval.min) / scene_.spacing;
    require(spacings >= MIN_PERIOD * (1 - ROUNDING), key,
            fmt::format("must be at least {} spacings long, not {:.6g}", MIN_PERIOD, spacings));
  }

  void solver(const SolverSettings& solver) const {
    positive("solver.tolerance", solver.tolerance);
    require(solver.tolerance < 1, "solver.tolerance", "must be less than 1: it is a fraction, so 0.001 is 0.1 %");
    if (solver.max_step) positive("solver.max_step", *solver.max_step);
    if (solver.fixed_step) positive("solver.fixed_step", *solver.fixed_step);
    if (solver.max_step && solver.fixed_step) {
      require(*solver.fixed_step <= *solver.max_step, "solver.fixed_step", "must not exceed solver.max_step");
    }
    positive("solver.min_iterations", solver.min_iterations);
    require(solver.max_iterations >= solver.min_iterations, "solver.max_iterations",
            fmt::format("must be at least solver.min_iterations, which is {}", solver.min_iterations));
  }

  void geometry(Key key, const Box& box) const {
    finite(key + ".min", box.min);
    finite(key + ".max", box.max);
    for (int axis = 0; axis < 3; ++axis) {
      if (box.min[axis] < box.max[axis]) continue;
      fail(key, fmt::format("min must be less than max, but in {} they are {} and {}", AXIS_NAMES[axis], box.min[axis],
                            box.max[axis]));
    }
  }

  void geometry(Key key, const Sphere& sphere) const {
    finite(key + ".center", sphere.center);
    positive(key + ".radius", sphere.radius);
  }

  void geometry(Key key, const Cylinder& cylinder) const {
    finite(key + ".from", cylinder.from);
    finite(key + ".to", cylinder.to);
    require(length(cylinder.to - cylinder.from) >= SMALLEST, key, "from and to must differ");
    positive(key + ".radius", cylinder.radius);
  }

  void geometry(Key key, const Mesh& mesh) const { require(!mesh.file.empty(), key + ".file", "must not be empty"); }

  void all_finite(Key key, const std::vector<Vec3>& vectors) const {
    for (std::size_t i = 0; i < vectors.size(); ++i) {
      // Making a key for each of millions would be slow.
      if (!(length(vectors[i]) <= LARGEST_NUMBER)) finite(fmt::format("{}.{}", key, i), vectors[i]);
    }
  }

  void geometry(Key key, const Points& points) const {
    const auto& [file, positions, velocities] = points;
    require(!file.empty() || !positions.empty(), key, "needs a file's name, or at least one position");
    require(file.empty() || (positions.empty() && velocities.empty()), key,
            "takes a file, or positions and velocities, but not both");
    require(velocities.empty() || velocities.size() == positions.size(), key + ".velocities",
            fmt::format("must have one for each of the {} positions, not {}", positions.size(), velocities.size()));
    all_finite(key + ".positions", positions);
    all_finite(key + ".velocities", velocities);
  }

  void shape(Key key, const Shape& shape) const {
    const std::string geometry_key = fmt::format("{}.{}", key, GEOMETRY_NAMES[shape.geometry.index()]);
    std::visit([&](const auto& each) { this->geometry(geometry_key, each); }, shape.geometry);
    finite(key + ".scale", shape.scale);
    for (int axis = 0; axis < 3; ++axis) {
      require(std::abs(shape.scale[axis]) >= SMALLEST, key + ".scale", "must not be zero");
    }
    finite(key + ".rotate", shape.rotate);
    finite(key + ".translate", shape.translate);
  }

  void material(Key key, const Material& material) {
    require(!material.name.empty(), "materials", "a material's name must not be empty");
    require(materials_.emplace(material.name, &material).second, key, "duplicate name");
    positive(key + ".density", material.density);
    not_negative(key + ".viscosity", material.viscosity);
  }

  void solid(Key key, const Solid& solid) {
    if (!solid.name.empty() && !solids_.emplace(solid.name, &solid).second) {
      fail(key + ".name", fmt::format("duplicate name: an earlier solid is called \"{}\"", solid.name));
    }
    require(!std::holds_alternative<Points>(solid.shape.geometry), key + ".points", POINTS_ON_A_SOLID);
    shape(key, solid.shape);
    finite(key + ".surface_velocity", solid.surface_velocity);
    require(solid.slip != Slip::free || length(solid.surface_velocity) == 0, key + ".surface_velocity",
            R"(cannot drag liquid that slips freely; leave out "slip": "free")");
    if (solid.open.empty()) return;
    require(solid.container, key + ".open", R"(only a container has open faces; add "container": true)");
    const std::vector<std::string_view> faces = faces_of(solid.shape);
    require(!faces.empty(), key + ".open", "only a box or a cylinder has faces to open");
    for (std::size_t i = 0; i < solid.open.size(); ++i) {
      if (std::ranges::count(faces, solid.open[i]) > 0) continue;
      fail(fmt::format("{}.open.{}", key, i),
           fmt::format("unknown face \"{}\"; choose from \"{}\"", solid.open[i], fmt::join(faces, "\", \"")));
    }
    if (std::holds_alternative<Box>(solid.shape.geometry)) {
      require(std::set(solid.open.begin(), solid.open.end()).size() < faces.size(), key + ".open", "leaves no face");
    }
  }

  [[nodiscard]] const Solid& named_solid(Key key, const std::string& name) const {
    const auto found = solids_.find(name);
    if (found == solids_.end()) fail(key, unknown("solid", name, solids_));
    return *found->second;
  }

  void fluid(Key key, const Fluid& fluid) const {
    shape(key, fluid.shape);
    if (!materials_.contains(fluid.material)) fail(key + ".material", unknown("material", fluid.material, materials_));
    finite(key + ".velocity", fluid.velocity);
    require(!fluid.random || !std::holds_alternative<Points>(fluid.shape.geometry), key + ".random",
            R"(cannot be used with "points", which already places every particle)");
    if (fluid.random) require(fluid.random->count > 0, key + ".random.count", "must be positive, not 0");
    if (!fluid.inside.empty() && !named_solid(key + ".inside", fluid.inside).container) {
      fail(key + ".inside", fmt::format("\"{}\" is not a container", fluid.inside));
    }
  }

  void probe(Key key, const Probe& probe) {
    require(!probe.name.empty(), key + ".name", "must not be empty");
    const auto claim = [&](const std::string& column) {
      if (probe_names_.insert(column).second) return;
      fail(key + ".name", fmt::format("duplicate name: \"{}\" is already a probe or a column of probes.csv", column));
    };
    claim(probe.name);
    if (probe.kind == Probe::Kind::velocity || probe.kind == Probe::Kind::force) {
      for (const std::string_view axis : AXIS_NAMES) claim(fmt::format("{}_{}", probe.name, axis));
    }
    if (probe.kind == Probe::Kind::force) {
      static_cast<void>(named_solid(key + ".force", probe.solid));
    } else {
      finite(fmt::format("{}.{}", key, PROBE_KIND_NAMES[std::size_t(probe.kind)]), probe.point);
    }
  }

  void camera(const Camera& camera) const {
    finite("camera.position", camera.position);
    finite("camera.target", camera.target);
    require(length(camera.position - camera.target) >= SMALLEST, "camera.position", "must differ from camera.target");
    require(camera.fov > 0 && camera.fov < 180, "camera.fov", "must be over 0 and under 180 degrees");
  }

  void rate(Key key, double rate, bool is_used, double limit, std::string_view things) const {
    positive(key, rate);
    const double count = Schedule{rate, scene_.duration}.count();
    require(!is_used || count <= limit, key,
            fmt::format("with this duration it gives {:.0f} {}, past the limit of {:.0f}", count, things, limit));
  }

  void picture_side(Key key, int pixels) const {
    require(pixels >= MIN_PICTURE_SIDE && pixels <= MAX_PICTURE_SIDE, key,
            fmt::format("must be from {} to {} pixels, not {}", MIN_PICTURE_SIDE, MAX_PICTURE_SIDE, pixels));
  }

  void output(const Output& output) const {
    rate("output.fps", output.fps, output.images || !output.particles.empty(), MAX_FRAMES, "frames");
    rate("output.probe_rate", output.probe_rate, !scene_.probes.empty(), MAX_PROBE_ROWS, "rows");
    if (output.color_range) ascending("output.color_range", *output.color_range);
    picture_side("output.width", output.width);
    picture_side("output.height", output.height);
  }

  const Scene& scene_;
  std::map<std::string, const Material*> materials_;
  std::map<std::string, const Solid*> solids_;
  std::set<std::string> probe_names_{"time"};
};

}  // namespace

void Scene::validate() const { Validator(*this).validate(); }

}  // namespace octosph
