#include <nlohmann/json.hpp>

#include "octosph/scene.h"
#include "scene/encode.h"
#include "scene/limits.h"
#include "scene/names.h"
#include "scene/shape_source.h"
#include "scene/text.h"

namespace octosph {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;
using octosph::encode;

Json encode(Interval interval) { return {interval.min, interval.max}; }
Json encode(const Sphere& sphere) { return {{"center", encode(sphere.center)}, {"radius", sphere.radius}}; }

Json encode(const Cylinder& cylinder) {
  return {{"from", encode(cylinder.from)}, {"to", encode(cylinder.to)}, {"radius", cylinder.radius}};
}

Json encode(const fs::path& path) { return path_text(path); }

Json encode(const Mesh& mesh) { return {{"file", encode(mesh.file)}}; }

Json encode(const Points& points) {
  if (!points.file.empty()) return encode(points.file);
  Json json{{"positions", Json::array()}};
  for (const Vec3 position : points.positions) json["positions"].push_back(encode(position));
  for (const Vec3 velocity : points.velocities) json["velocities"].push_back(encode(velocity));
  return json;
}

Json encode(Shape shape, const fs::path& folder) {
  if (fs::path* file = file_of(shape)) *file = file->lexically_proximate(folder);
  Json json;
  json[std::string(GEOMETRY_NAMES[shape.geometry.index()])] =
      std::visit([](const auto& geometry) { return encode(geometry); }, shape.geometry);
  json["scale"] = encode(shape.scale);
  json["rotate"] = encode(shape.rotate);
  json["translate"] = encode(shape.translate);
  return json;
}

Json encode(const Fluid& fluid, const fs::path& folder) {
  Json json = encode(fluid.shape, folder);
  json["material"] = fluid.material;
  json["velocity"] = encode(fluid.velocity);
  if (fluid.random) json["random"] = {{"count", fluid.random->count}, {"seed", fluid.random->seed}};
  if (!fluid.inside.empty()) json["inside"] = fluid.inside;
  return json;
}

Json encode(const Keyframe& frame) {
  Json json{{"time", frame.time}, {"translate", encode(frame.translate)}};
  if (const auto& turn = frame.orientation) {
    json["orientation"] = {turn->w, turn->x, turn->y, turn->z};
  } else {
    json["rotate"] = encode(frame.rotate);
  }
  return json;
}

Json encode(const Motion& motion, const fs::path& folder) {
  Json json = Json::object();
  if (!motion.file.empty()) json["file"] = encode(motion.file.lexically_proximate(folder));
  for (const Keyframe& frame : motion.keyframes) json["keyframes"].push_back(encode(frame));
  json["velocity"] = encode(motion.velocity);
  json["spin"] = encode(motion.spin);
  if (motion.pivot) json["pivot"] = encode(*motion.pivot);
  return json;
}

Json encode_free_body(const Solid& solid) {
  Json json = Json::object();
  if (solid.density) json["density"] = *solid.density;
  if (solid.mass) json["mass"] = *solid.mass;
  if (solid.center_of_mass) json["center_of_mass"] = encode(*solid.center_of_mass);
  json["velocity"] = encode(solid.velocity);
  json["spin"] = encode(solid.spin);
  json["lock"] = Json::array();
  for (std::size_t axis = 0; axis < solid.lock.size(); ++axis) {
    if (solid.lock[axis]) json["lock"].push_back(LOCK_NAMES[axis]);
  }
  return json;
}

Json encode(const Solid& solid, const fs::path& folder) {
  Json json = Json::object();
  if (!solid.name.empty()) json["name"] = solid.name;
  json.update(encode(solid.shape, folder));
  json["container"] = solid.container;
  json["open"] = solid.open;
  json["slip"] = SLIP_NAMES[std::size_t(solid.slip)];
  json["surface_velocity"] = encode(solid.surface_velocity);
  json["contact_angle"] = solid.contact_angle;
  json["friction"] = solid.friction;
  if (solid.motion) json["motion"] = encode(*solid.motion, folder);
  if (solid.is_free()) json.update(encode_free_body(solid));
  return json;
}

Json encode(const std::vector<SpeedAt>& table) {
  if (table.size() == 1 && table[0].time == 0) return table[0].speed;
  Json json = Json::array();
  for (const auto [time, speed] : table) json.push_back({time, speed});
  return json;
}

Json encode(const Probe& probe) {
  Json json{{"name", probe.name}};
  json[std::string(PROBE_KIND_NAMES[std::size_t(probe.kind)])] =
      probe.watches_solid() ? Json(probe.solid) : encode(probe.point);
  if (probe.about) json["about"] = encode(*probe.about);
  return json;
}

Json encode(const SolverSettings& solver) {
  Json json{{"tolerance", solver.tolerance}};
  if (solver.max_step) json["max_step"] = *solver.max_step;
  if (solver.fixed_step) json["fixed_step"] = *solver.fixed_step;
  json["min_iterations"] = solver.min_iterations;
  json["max_iterations"] = solver.max_iterations;
  return json;
}

Json encode(const Output& output) {
  Json json{{"fps", output.fps}, {"probe_rate", output.probe_rate}, {"particles", Json::array()}};
  for (const auto format : output.particles) json["particles"].push_back(PARTICLE_FORMAT_NAMES[std::size_t(format)]);
  json["surface"] = Json::array();
  for (const auto format : output.surface) json["surface"].push_back(SURFACE_FORMAT_NAMES[std::size_t(format)]);
  json["images"] = output.images;
  json["video"] = output.video;
  json["style"] = STYLE_NAMES[std::size_t(output.chosen_style())];
  json["color"] = FIELD_NAMES[std::size_t(output.color)];
  if (output.color_range) json["color_range"] = encode(*output.color_range);
  json["width"] = output.width;
  json["height"] = output.height;
  json["checkpoints"] = output.checkpoints;
  if (output.checkpoint_interval) json["checkpoint_interval"] = *output.checkpoint_interval;
  return json;
}

}  // namespace

Json encode(Vec3 vector) { return {vector.x, vector.y, vector.z}; }

Json encode(const Box& box) { return {{"min", encode(box.min)}, {"max", encode(box.max)}}; }

Json encode(const Emitter& emitter) {
  Json json{{"center", encode(emitter.center)}, {"direction", encode(emitter.direction)}};
  if (emitter.radius) json["radius"] = *emitter.radius;
  if (emitter.size) json["size"] = *emitter.size;
  if (emitter.up) json["up"] = encode(*emitter.up);
  json["speed"] = encode(emitter.speed);
  json["start"] = emitter.start;
  if (emitter.end) json["end"] = *emitter.end;
  json["material"] = emitter.material;
  return json;
}

Json encode(const Camera& camera) {
  return {{"position", encode(camera.position)}, {"target", encode(camera.target)}, {"fov", camera.fov}};
}

std::string Scene::to_json() const {
  Json json{{"version", SCENE_VERSION},
            {"spacing", spacing},
            {"duration", duration},
            {"gravity", encode(gravity)},
            {"solver", encode(solver)}};
  if (bounds) json["bounds"] = encode(*bounds);
  for (int axis = 0; axis < 3; ++axis) {
    if (const auto& interval = periodic[axis]) json["periodic"][std::string(AXIS_NAMES[axis])] = encode(*interval);
  }
  for (const Material& material : materials) {
    json["materials"][material.name] = {{"density", material.density},
                                        {"viscosity", material.viscosity},
                                        {"surface_tension", material.surface_tension}};
    if (material.absorption) json["materials"][material.name]["absorption"] = encode(*material.absorption);
  }
  for (const char* list : {"fluids", "solids", "emitters", "sinks", "probes"}) json[list] = Json::array();
  for (const Fluid& fluid : fluids) json["fluids"].push_back(encode(fluid, source.parent_path()));
  for (const Solid& solid : solids) json["solids"].push_back(encode(solid, source.parent_path()));
  for (const Emitter& emitter : emitters) json["emitters"].push_back(encode(emitter));
  for (const Sink& sink : sinks) json["sinks"].push_back(encode(sink.shape, source.parent_path()));
  for (const Probe& probe : probes) json["probes"].push_back(encode(probe));
  if (camera) json["camera"] = encode(*camera);
  json["output"] = encode(output);
  const auto text = [&](int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace) + '\n'; };
  // Indentation alone must not make it too large to read back.
  std::string indented = text(2);
  return indented.size() > MAX_SCENE_BYTES ? text(-1) : indented;
}

}  // namespace octosph
