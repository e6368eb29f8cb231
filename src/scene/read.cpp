// Which keys a scene has and what type each is. Whether their values are possible is left to validate.cpp.
#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>

#include "octosph/scene.h"
#include "scene/document.h"
#include "scene/names.h"
#include "scene/problem.h"

namespace octosph {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string_view>;

Box read_box(const Value& value) {
  value.expect_keys({"min", "max"});
  return {value.at("min").as<Vec3>(), value.at("max").as<Vec3>()};
}

Sphere read_sphere(const Value& value) {
  value.expect_keys({"center", "radius"});
  return {value.at("center").as<Vec3>(), value.at("radius").as<double>()};
}

Cylinder read_cylinder(const Value& value) {
  value.expect_keys({"from", "to", "radius"});
  return {value.at("from").as<Vec3>(), value.at("to").as<Vec3>(), value.at("radius").as<double>()};
}

fs::path read_path(const Value& value, const fs::path& folder) {
  const auto file = value.as<std::string>();
  if (file.empty()) return {};
  return folder / std::u8string(file.begin(), file.end());
}

Mesh read_mesh(const Value& value, const fs::path& folder) {
  value.expect_keys({"file"});
  return {read_path(value.at("file"), folder)};
}

Points read_points(const Value& value, const fs::path& folder) {
  if (!value.is_object()) return {read_path(value, folder)};
  value.expect_keys({"file", "positions", "velocities"});
  Points points;
  if (const auto file = value.find("file")) points.file = read_path(*file, folder);
  for (const Value& position : value.list("positions")) points.positions.push_back(position.as<Vec3>());
  for (const Value& velocity : value.list("velocities")) points.velocities.push_back(velocity.as<Vec3>());
  return points;
}

Names with_shape_keys(Names names) {
  names.insert(names.end(), GEOMETRY_NAMES.begin(), GEOMETRY_NAMES.end());
  names.insert(names.end(), {"scale", "rotate", "translate"});
  return names;
}

Shape read_shape(const Value& value, const fs::path& folder, std::span<const std::string_view> kinds) {
  Shape shape;
  const std::string_view kind = kinds[value.one_of(kinds)];
  if (kind == "box") shape.geometry = read_box(value.at(kind));
  if (kind == "sphere") shape.geometry = read_sphere(value.at(kind));
  if (kind == "cylinder") shape.geometry = read_cylinder(value.at(kind));
  if (kind == "mesh") shape.geometry = read_mesh(value.at(kind), folder);
  if (kind == "points") shape.geometry = read_points(value.at(kind), folder);
  if (const auto scale = value.find("scale")) {
    shape.scale = scale->is_number() ? Vec3{1, 1, 1} * scale->as<double>() : scale->as<Vec3>();
  }
  value.read_optional("rotate", shape.rotate);
  value.read_optional("translate", shape.translate);
  return shape;
}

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

Solid read_solid(const Value& value, const fs::path& folder) {
  value.expect_keys(with_shape_keys({"name", "container", "open", "slip", "surface_velocity"}),
                    {"density", "mass", "center_of_mass", "motion", "contact_angle"});
  if (const auto points = value.find("points")) points->fail(POINTS_ON_A_SOLID);
  Solid solid{"", read_shape(value, folder, SOLID_GEOMETRY_NAMES)};
  value.read_optional("name", solid.name);
  value.read_optional("container", solid.container);
  for (const Value& face : value.list("open")) solid.open.push_back(face.as<std::string>());
  if (const auto slip = value.find("slip")) solid.slip = Slip(slip->choice(SLIP_NAMES));
  value.read_optional("surface_velocity", solid.surface_velocity);
  return solid;
}

Probe read_probe(const Value& value) {
  Names keys(PROBE_KIND_NAMES.begin(), PROBE_KIND_NAMES.end());
  keys.emplace_back("name");
  value.expect_keys(keys, {"position", "torque", "about"});
  const std::size_t kind = value.one_of(PROBE_KIND_NAMES);
  Probe probe{value.at("name").as<std::string>(), Probe::Kind(kind)};
  if (probe.kind == Probe::Kind::force) {
    value.at("force").read(probe.solid);
  } else {
    value.at(PROBE_KIND_NAMES[kind]).read(probe.point);
  }
  return probe;
}

std::vector<Material> read_materials(const Value& value) {
  std::vector<Material> materials{Material{}};
  for (const auto& [name, properties] : value.members()) {
    properties.expect_keys({"density", "viscosity"}, {"surface_tension", "contact_angle"});
    Material& material = name == materials[0].name ? materials[0] : materials.emplace_back(Material{name});
    properties.read_optional("density", material.density);
    properties.read_optional("viscosity", material.viscosity);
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

void refuse_unless_empty(const Value& parent, std::string_view list) {
  if (!parent.list(list).empty()) parent.at(list).fail_as_unsupported();
}

Output read_output(const Value& value) {
  value.expect_keys(
      {"fps", "probe_rate", "particles", "surface", "images", "style", "color", "color_range", "width", "height"});
  refuse_unless_empty(value, "surface");
  Output output;
  value.read_optional("fps", output.fps);
  value.read_optional("probe_rate", output.probe_rate);
  if (value.find("particles")) output.particles.clear();
  for (const Value& format : value.list("particles")) {
    output.particles.push_back(Output::ParticleFormat(format.choice(PARTICLE_FORMAT_NAMES)));
  }
  value.read_optional("images", output.images);
  if (const auto style = value.find("style")) {
    if (style->as<std::string>() == "water") {
      style->fail(R"(this version of OctoSPH does not support "water"; use "particles")");
    }
    output.style = Output::Style(style->choice(STYLE_NAMES));
  }
  if (const auto color = value.find("color")) output.color = Output::Field(color->choice(FIELD_NAMES));
  value.read_optional("color_range", output.color_range);
  value.read_optional("width", output.width);
  value.read_optional("height", output.height);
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
  refuse_unless_empty(root, "emitters");
  refuse_unless_empty(root, "sinks");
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
  for (const Value& probe : root.list("probes")) scene.probes.push_back(read_probe(probe));
  if (const auto camera = root.find("camera")) scene.camera = read_camera(*camera);
  if (const auto output = root.find("output")) scene.output = read_output(*output);
}

}  // namespace

Scene Scene::load(const fs::path& file, const std::vector<std::string>& overrides) {
  // One byte more than the limit is enough for `parse` to refuse the file.
  std::string text(MAX_SCENE_BYTES + 1, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(text.data(), std::streamsize(text.size()));
  if (!stream.is_open() || stream.bad()) {
    throw InputError(fmt::format("{}: cannot be read: {}", file.string(), std::generic_category().message(errno)));
  }
  text.resize(std::size_t(stream.gcount()));
  return parse(text, file, overrides);
}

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
