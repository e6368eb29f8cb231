#include <fmt/format.h>

#include <map>
#include <set>

#include "core/coordinates.h"
#include "octosph/scene.h"
#include "scene/checks.h"
#include "scene/limits.h"
#include "scene/names.h"
#include "scene/probe_columns.h"
#include "scene/problem.h"
#include "scene/schedule.h"

namespace octosph {
namespace {

template <class Map>
std::string unknown(std::string_view what, std::string_view name, const Map& known) {
  std::vector<std::string_view> names;
  names.reserve(known.size());
  for (const auto& entry : known) names.push_back(entry.first);
  return fmt::format("unknown {} \"{}\"{}", what, name, suggestion(name, names));
}

/// Checks the settings and the names that tie the parts together, and hands each part to its own rules.
class Validator : Checks {
 public:
  explicit Validator(const Scene& scene) : Checks(scene) {}

  void validate() {
    few_enough("fluids", scene().fluids.size());
    few_enough("solids", scene().solids.size());
    few_enough("emitters", scene().emitters.size());
    few_enough("sinks", scene().sinks.size());
    few_enough("probes", scene().probes.size());
    positive("spacing", scene().spacing);
    not_negative("duration", scene().duration);
    finite("gravity", scene().gravity);
    solver(scene().solver);
    if (scene().bounds) validate_box(*this, "bounds", *scene().bounds);
    for (int axis = 0; axis < 3; ++axis) {
      if (const auto& interval = scene().periodic[axis])
        period(fmt::format("periodic.{}", AXIS_NAMES[axis]), *interval);
    }
    require(!scene().materials.empty() && scene().materials[0].name == Material{}.name, "materials",
            "the first must be water");
    for (const Material& each : scene().materials) material("materials." + each.name, each);
    for (std::size_t i = 0; i < scene().solids.size(); ++i) solid(fmt::format("solids.{}", i), scene().solids[i]);
    require(!scene().fluids.empty() || !scene().emitters.empty(), "fluids",
            "the scene has no liquid; list at least one fluid or emitter");
    for (std::size_t i = 0; i < scene().fluids.size(); ++i) fluid(fmt::format("fluids.{}", i), scene().fluids[i]);
    for (std::size_t i = 0; i < scene().emitters.size(); ++i)
      emitter(fmt::format("emitters.{}", i), scene().emitters[i]);
    for (std::size_t i = 0; i < scene().sinks.size(); ++i) sink(fmt::format("sinks.{}", i), scene().sinks[i]);
    for (std::size_t i = 0; i < scene().probes.size(); ++i) probe(fmt::format("probes.{}", i), scene().probes[i]);
    if (scene().camera) camera(*scene().camera);
    output(scene().output);
  }

 private:
  void few_enough(Key key, std::size_t count) const {
    require(count <= MAX_PARTS, key, fmt::format("has {} entries, past the limit of {}", count, MAX_PARTS));
  }

  void period(Key key, Interval interval) const {
    ascending(key, interval);
    const double spacings = (interval.max - interval.min) / scene().spacing;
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

  void material(Key key, const Material& material) {
    require(!material.name.empty(), "materials", "a material's name must not be empty");
    require(materials_.emplace(material.name, &material).second, key, "duplicate name");
    positive(key + ".density", material.density);
    not_negative(key + ".viscosity", material.viscosity);
    not_negative(key + ".surface_tension", material.surface_tension);
    for (int channel = 0; channel < 3 && material.absorption; ++channel) {
      not_negative(key + ".absorption", (*material.absorption)[channel]);
    }
  }

  void solid(Key key, const Solid& solid) {
    if (!solid.name.empty() && !solids_.emplace(solid.name, &solid).second) {
      fail(key + ".name", fmt::format("duplicate name: an earlier solid is called \"{}\"", solid.name));
    }
    validate_solid(*this, key, solid);
  }

  [[nodiscard]] const Solid& named_solid(Key key, const std::string& name) const {
    const auto found = solids_.find(name);
    if (found == solids_.end()) fail(key, unknown("solid", name, solids_));
    return *found->second;
  }

  void known_material(Key key, const std::string& name) const {
    if (!materials_.contains(name)) fail(key, unknown("material", name, materials_));
  }

  void fluid(Key key, const Fluid& fluid) const {
    validate_shape(*this, key, fluid.shape);
    known_material(key + ".material", fluid.material);
    finite(key + ".velocity", fluid.velocity);
    require(!fluid.random || !std::holds_alternative<Points>(fluid.shape.geometry), key + ".random",
            R"(cannot be used with "points", which already places every particle)");
    if (fluid.random) require(fluid.random->count > 0, key + ".random.count", "must be positive, not 0");
    if (!fluid.inside.empty() && !named_solid(key + ".inside", fluid.inside).container) {
      fail(key + ".inside", fmt::format("\"{}\" is not a container", fluid.inside));
    }
  }

  void emitter(Key key, const Emitter& emitter) const {
    validate_emitter(*this, key, emitter);
    known_material(key + ".material", emitter.material);
  }

  void sink(Key key, const Sink& sink) const {
    require(!std::holds_alternative<Points>(sink.shape.geometry), key + ".points", POINTS_ON_A_SINK);
    validate_shape(*this, key, sink.shape);
  }

  void probe(Key key, const Probe& probe) {
    require(!probe.name.empty(), key + ".name", "must not be empty");
    const auto claim = [&](const std::string& column) {
      if (probe_names_.insert(column).second) return;
      fail(key + ".name", fmt::format("duplicate name: \"{}\" is already a probe or a column of probes.csv", column));
    };
    claim(probe.name);
    for (const char part : column_suffixes(probe.kind)) claim(fmt::format("{}_{}", probe.name, part));
    const std::string kind_key = fmt::format("{}.{}", key, PROBE_KIND_NAMES[std::size_t(probe.kind)]);
    if (probe.watches_solid()) {
      static_cast<void>(named_solid(kind_key, probe.solid));
    } else {
      finite(kind_key, probe.point);
    }
    if (!probe.about) return;
    require(probe.kind == Probe::Kind::torque, key + ".about", R"(is only for a "torque" probe)");
    finite(key + ".about", *probe.about);
  }

  void camera(const Camera& camera) const {
    finite("camera.position", camera.position);
    finite("camera.target", camera.target);
    require(length(camera.position - camera.target) >= SMALLEST_NUMBER, "camera.position",
            "must differ from camera.target");
    require(camera.fov > 0 && camera.fov < 180, "camera.fov", "must be over 0 and under 180 degrees");
  }

  void rate(Key key, double rate, bool is_used, double limit, std::string_view things) const {
    positive(key, rate);
    const double count = Schedule{rate, scene().duration}.count();
    require(!is_used || count <= limit, key,
            fmt::format("with this duration it gives {:.0f} {}, past the limit of {:.0f}", count, things, limit));
  }

  void picture_side(Key key, int pixels) const {
    require(pixels >= MIN_PICTURE_SIDE && pixels <= MAX_PICTURE_SIDE, key,
            fmt::format("must be from {} to {} pixels, not {}", MIN_PICTURE_SIDE, MAX_PICTURE_SIDE, pixels));
  }

  void output(const Output& output) const {
    rate("output.fps", output.fps, output.images || !output.particles.empty() || !output.surface.empty(), MAX_FRAMES,
         "frames");
    rate("output.probe_rate", output.probe_rate, !scene().probes.empty(), MAX_PROBE_ROWS, "rows");
    if (output.color_range) ascending("output.color_range", *output.color_range);
    picture_side("output.width", output.width);
    picture_side("output.height", output.height);
    if (output.checkpoint_interval) not_negative("output.checkpoint_interval", *output.checkpoint_interval);
  }

  std::map<std::string, const Material*> materials_;
  std::map<std::string, const Solid*> solids_;
  std::set<std::string> probe_names_{"time"};
};

}  // namespace

void Scene::validate() const { Validator(*this).validate(); }

}  // namespace octosph
