// Which keys a scene has and what type each is. Whether their values are possible is left to validate.cpp.
#include <fmt/format.h>

#include "octosph/scene.h"
#include "scene/document.h"
#include "scene/names.h"
#include "scene/problem.h"
#include "scene/read_parts.h"

namespace octosph {
namespace {

namespace fs = std::filesystem;

Fluid read_fluid(const Value& value, const fs::path& folder) {
  value.expect_keys(with_shape_keys({"material", "velocity", "random", "inside"}));
  Fluid fluid{read_shape(value, folder, GEOMETRY_NAMES)};
  value.read_optional("material", fluid.material);
  value.read_optional("velocity", fluid.velocity);
  value.read_optional("inside", fluid.inside);
  if (const auto random = value.find("random")) {
    random->expect_keys({"count", "seed"});
    RandomFill fill{random->at("count").as<std::uint64_t>()};
    random->read_optional("seed", fill.seed);
    fluid.random = fill;
  }
  return fluid;
}

std::vector<SpeedAt> read_speed(const Value& emitter) {
  const Value value = emitter.at("speed");
  if (value.is_number()) return {{0, value.as<double>()}};
  value.expect(value.is_list(), "a number, or a list of [time, speed] pairs");
  std::vector<SpeedAt> table;
  for (const Value& entry : emitter.list("speed")) {
    const auto [time, speed] = entry.as<std::array<double, 2>>();
    table.push_back({time, speed});
  }
  return table;
}

Emitter read_emitter(const Value& value) {
  value.expect_keys({"center", "direction", "radius", "size", "up", "speed", "start", "end", "material"});
  Emitter emitter{value.at("center").as<Vec3>(), value.at("direction").as<Vec3>()};
  value.read_optional("radius", emitter.radius);
  value.read_optional("size", emitter.size);
  value.read_optional("up", emitter.up);
  emitter.speed = read_speed(value);
  value.read_optional("start", emitter.start);
  value.read_optional("end", emitter.end);
  value.read_optional("material", emitter.material);
  return emitter;
}

Sink read_sink(const Value& value, const fs::path& folder) {
  value.expect_keys(with_shape_keys({}));
  if (const auto points = value.find("points")) points->fail(POINTS_ON_A_SINK);
  return {read_shape(value, folder, SOLID_GEOMETRY_NAMES)};
}

Probe read_probe(const Value& value) {
  Names keys(PROBE_KIND_NAMES.begin(), PROBE_KIND_NAMES.end());
  keys.insert(keys.end(), {"name", "about"});
  value.expect_keys(keys);
  const std::size_t kind = value.one_of(PROBE_KIND_NAMES);
  Probe probe{value.at("name").as<std::string>(), Probe::Kind(kind)};
  if (probe.watches_solid()) {
    value.at(PROBE_KIND_NAMES[kind]).read(probe.solid);
  } else {
    value.at(PROBE_KIND_NAMES[kind]).read(probe.point);
  }
  value.read_optional("about", probe.about);
  return probe;
}

std::vector<Material> read_materials(const Value& value) {
  std::vector<Material> materials{Material{}};
  for (const auto& [name, properties] : value.members()) {
    if (const auto angle = properties.find("contact_angle")) angle->fail("belongs to a solid, not to a material");
    properties.expect_keys({"density", "viscosity", "surface_tension", "absorption"});
    Material& material = name == materials[0].name ? materials[0] : materials.emplace_back(Material{name});
    properties.read_optional("density", material.density);
    properties.read_optional("viscosity", material.viscosity);
    properties.read_optional("surface_tension", material.surface_tension);
    properties.read_optional("absorption", material.absorption);
  }
  return materials;
}

SolverSettings read_solver(const Value& value) {
  value.expect_keys({"tolerance", "max_step", "fixed_step", "min_iterations", "max_iterations"});
  SolverSettings solver;
  value.read_optional("tolerance", solver.tolerance);
  value.read_optional("max_step", solver.max_step);
  value.read_optional("fixed_step", solver.fixed_step);
  value.read_optional("min_iterations", solver.min_iterations);
  value.read_optional("max_iterations", solver.max_iterations);
  return solver;
}

Camera read_camera(const Value& value) {
  value.expect_keys({"position", "target", "fov"});
  Camera camera{value.at("position").as<Vec3>(), value.at("target").as<Vec3>()};
  value.read_optional("fov", camera.fov);
  return camera;
}

Output read_output(const Value& value) {
  value.expect_keys({"fps", "probe_rate", "particles", "surface", "images", "video", "style", "color", "color_range",
                     "width", "height", "checkpoints", "checkpoint_interval"});
  Output output;
  value.read_optional("fps", output.fps);
  value.read_optional("probe_rate", output.probe_rate);
  if (value.find("particles")) output.particles.clear();
  for (const Value& format : value.list("particles")) {
    output.particles.push_back(Output::ParticleFormat(format.choice(PARTICLE_FORMAT_NAMES)));
  }
  for (const Value& format : value.list("surface")) {
    output.surface.push_back(Output::SurfaceFormat(format.choice(SURFACE_FORMAT_NAMES)));
  }
  value.read_optional("images", output.images);
  value.read_optional("video", output.video);
  if (const auto style = value.find("style")) {
    output.style = Output::Style(style->choice(STYLE_NAMES));
  } else if (value.find("color") || value.find("color_range")) {
    output.style = Output::Style::particles;  // Only that style shows a field.
  }
  if (const auto color = value.find("color")) output.color = Output::Field(color->choice(FIELD_NAMES));
  value.read_optional("color_range", output.color_range);
  value.read_optional("width", output.width);
  value.read_optional("height", output.height);
  value.read_optional("checkpoints", output.checkpoints);
  value.read_optional("checkpoint_interval", output.checkpoint_interval);
  return output;
}

void read_scene(const Value& root, Scene& scene) {
  // Another version has other keys, so its number is the more useful complaint.
  if (const auto version = root.find("version"); version && version->as<int>() != SCENE_VERSION) {
    version->fail(fmt::format("must be {}, the only scene format that this program reads", SCENE_VERSION));
  }
  root.expect_keys({"version", "spacing", "duration", "gravity", "solver", "bounds", "periodic", "materials", "fluids",
                    "solids", "emitters", "sinks", "probes", "camera", "output"});
  if (!root.find("version")) throw scene_error(scene, "version", R"(is required but missing; add "version": 1)");
  root.at("spacing").read(scene.spacing);
  root.at("duration").read(scene.duration);
  root.read_optional("gravity", scene.gravity);
  if (const auto solver = root.find("solver")) scene.solver = read_solver(*solver);
  if (const auto bounds = root.find("bounds")) scene.bounds = read_box(*bounds);
  if (const auto periodic = root.find("periodic")) {
    periodic->expect_keys(Names(AXIS_NAMES.begin(), AXIS_NAMES.end()));
    for (int axis = 0; axis < 3; ++axis) periodic->read_optional(AXIS_NAMES[axis], scene.periodic[axis]);
  }
  if (const auto materials = root.find("materials")) scene.materials = read_materials(*materials);
  const fs::path folder = scene.source.parent_path();
  for (const Value& fluid : root.list("fluids")) scene.fluids.push_back(read_fluid(fluid, folder));
  for (const Value& solid : root.list("solids")) scene.solids.push_back(read_solid(solid, folder));
  for (const Value& emitter : root.list("emitters")) scene.emitters.push_back(read_emitter(emitter));
  for (const Value& sink : root.list("sinks")) scene.sinks.push_back(read_sink(sink, folder));
  for (const Value& probe : root.list("probes")) scene.probes.push_back(read_probe(probe));
  if (const auto camera = root.find("camera")) scene.camera = read_camera(*camera);
  if (const auto output = root.find("output")) scene.output = read_output(*output);
}

}  // namespace

Scene Scene::parse(std::string_view text, const fs::path& source, const std::vector<std::string>& overrides) {
  Scene scene;
  scene.source = source;
  Document document(scene, text);
  for (const std::string& assignment : overrides) document.set(assignment);
  read_scene(document.root(), scene);
  scene.validate();
  return scene;
}

}  // namespace octosph
