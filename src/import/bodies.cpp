#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <numbers>

#include "core/text.h"
#include "formats/mesh_files.h"
#include "geometry/mesh_interior.h"
#include "geometry/transform.h"
#include "import/parts.h"
#include "scene/nozzle.h"

namespace octosph::importer::splish {
namespace {

constexpr double DEGREES = 180 / std::numbers::pi;
constexpr int BOUNDARY_PARTICLES = 0;

struct Model {
  std::filesystem::path file;
  geometry::TriangleMesh mesh;
  Box bounds = bounds_of(mesh.vertices);
  geometry::MeshInterior interior{mesh, geometry::MeshInterior::Sheets::capped};

  /// Two triangles on each face of its bounds.
  [[nodiscard]] bool is_box() const {
    if (mesh.vertices.size() != 8 || mesh.triangles.size() != 12) return false;
    const auto on_one_face = [&](const auto& triangle) {
      for (int axis = 0; axis < 3; ++axis) {
        for (const double side : {bounds.min[axis], bounds.max[axis]}) {
          if (std::ranges::all_of(triangle, [&](auto corner) { return mesh.vertices[corner][axis] == side; }))
            return true;
        }
      }
      return false;
    };
    return std::ranges::all_of(mesh.triangles, on_one_face);
  }
};

struct RigidBody {
  Settings settings;
  std::shared_ptr<const Model> model;
  Shape shape;
  bool is_free = settings.flag("isDynamic");
};

std::vector<RigidBody> read_bodies(Import& import) {
  std::map<std::string, std::shared_ptr<const Model>> models;
  std::vector<RigidBody> bodies;
  for (const Settings& body : import.root.list("RigidBodies")) {
    if (body.text("geometryFile").empty()) {
      if (!body.text("particleFile").empty())
        body.value().fail("needs a geometryFile: OctoSPH has no boundary particles");
      import.notes.add(fmt::format("{}: left out, as it has no geometryFile", body.value().key()));
      continue;
    }
    auto& model = models[body.text("geometryFile")];
    if (!model) {
      model = read_named_file(import, *body.find("geometryFile"), [](const auto& file) {
        return std::make_shared<const Model>(Model{file, formats::read_mesh(file)});
      });
    }
    const Quaternion turn = body.rotation();
    const Shape shape{Mesh{model->file}, body.scale(),
                      scene::rotation_onto({turn * Vec3{1, 0, 0}, turn * Vec3{0, 1, 0}, turn * Vec3{0, 0, 1}}),
                      body.vector("translation")};
    if (const auto scale = body.find("scale"))
      scale->expect(shape.scale.x * shape.scale.y * shape.scale.z != 0, "three numbers, none of them zero");
    if (const double depth = geometry::Transform(shape).point(middle(model->bounds)).z;
        import.is_planar && std::abs(depth) > import.diameter) {
      import.notes.add(
          fmt::format("{}: its section is taken at z = {:.3g}, through its middle", body.value().key(), depth));
    }
    bodies.push_back({body, model, shape});
  }
  return bodies;
}

bool has_maps(const Import& import) {
  return import.configuration.number("boundaryHandlingMethod", 2) != BOUNDARY_PARTICLES;
}

// Boundary particles have no side, and files from before the maps have no mapInvert.
bool is_container(Import& import, const RigidBody& body) {
  if (body.settings.flag("mapInvert")) return true;
  if (has_maps(import) && (body.settings.has("mapInvert") || import.configuration.has("boundaryHandlingMethod")))
    return false;
  const geometry::Transform transform(body.shape);
  const auto holds = [&](Vec3 point) { return body.model->interior.contains(transform.inverse_point(point)); };
  const auto holds_most = [&](const auto& fluid) {
    return 2 * std::size_t(std::ranges::count_if(fluid.second.positions, holds)) > fluid.second.positions.size();
  };
  if (std::ranges::none_of(import.nozzles, holds) && std::ranges::none_of(import.scene.points, holds_most))
    return false;
  import.notes.add(fmt::format("{}: taken for a container, as liquid starts in it", body.settings.value().key()));
  return true;
}

// Particles rest a diameter from a wall there, and half a spacing from it here. A box's faces make up for that, as far
// as what starts near them allows. `box` is scaled, but not yet turned or moved.
double wall_shift(const Import& import, const RigidBody& body, const Box& box, std::span<const Vec3> free_corners) {
  const geometry::Transform transform({Box{}, {1, 1, 1}, body.shape.rotate, body.shape.translate});
  const Vec3 half = (box.max - box.min) / 2;
  double shift = std::min({import.diameter, half.x, half.y, half.z}) / 2;
  const auto keep_from = [&](Vec3 point, double gap) {
    const Vec3 offset = transform.inverse_point(point) - middle(box);
    const double outside =
        std::max({std::abs(offset.x) - half.x, std::abs(offset.y) - half.y, std::abs(offset.z) - half.z});
    shift = std::min(shift, std::max(std::abs(outside) - gap, 0.0));
  };
  const double rest_gap = import.spacing() / 2;
  for (const auto& fluid : import.scene.points) {
    for (const Vec3 point : fluid.second.positions) keep_from(point, rest_gap);
  }
  for (const Vec3 nozzle : import.nozzles) keep_from(nozzle, rest_gap);
  for (const Vec3 corner : free_corners) keep_from(corner, 0);
  return shift;
}

scene::Json encoded_shape(Import& import, const RigidBody& body, bool container, std::span<const Vec3> free_corners) {
  const Shape& shape = body.shape;
  const double thickness = has_maps(import) ? body.settings.number("mapThickness", 0) : 0;
  const bool is_box = body.model->is_box();
  scene::Json json;
  if (is_box) {
    Box box =
        bounds_of(std::array{scaled(shape.scale, body.model->bounds.min), scaled(shape.scale, body.model->bounds.max)});
    if (!body.is_free) {
      box = padded(box, thickness);
      const double shift = wall_shift(import, body, box, free_corners);
      box = padded(box, container ? -shift : shift);
      if (shift > 0)
        import.notes.add(
            "RigidBodies: a fixed box's faces move up to a radius towards the liquid, which then rests where it does "
            "there");
    }
    json["box"] = scene::encode(box);
  } else {
    const std::filesystem::path folder = import.target.parent_path();
    json["mesh"]["file"] = import.target == import.source
                               ? path_text(path_in(*body.settings.find("geometryFile")))
                               : path_text(std::filesystem::proximate(body.model->file, folder.empty() ? "." : folder));
    json["scale"] = scene::encode(shape.scale);
  }
  if (thickness != 0 && (!is_box || body.is_free)) import.notes.add("mapThickness: ignored, but for fixed boxes");
  if (shape.rotate != Vec3{}) json["rotate"] = scene::encode(shape.rotate);
  json["translate"] = scene::encode(shape.translate);
  return json;
}

scene::Json encoded_freedom(const Import& import, const RigidBody& body, bool container) {
  const double density = body.settings.positive("density", 1);
  const Vec3 scale = body.shape.scale;
  scene::Json json;
  // In a plane, the liquid of one meter's depth acts on the mass of the whole body there.
  if (container || import.is_planar || !body.model->interior.has_closed_part()) {
    json["mass"] = density * body.model->interior.volume() * std::abs(scale.x * scale.y * scale.z);
  } else {
    json["density"] = density;
  }
  json["velocity"] = scene::encode(body.settings.vector("velocity"));
  const Vec3 spin = DEGREES * body.settings.vector("angularVelocity");
  json["spin"] = scene::encode(import.is_planar ? Vec3{0, 0, spin.z} : spin);
  return json;
}

}  // namespace

void import_bodies(Import& import) {
  const std::vector<RigidBody> bodies = read_bodies(import);
  std::vector<Vec3> free_corners;
  for (const RigidBody& body : bodies) {
    const geometry::Transform transform(body.shape);
    for (const Vec3 vertex : body.model->mesh.vertices) {
      grow(import.extent, transform.point(vertex));
      if (body.is_free) free_corners.push_back(transform.point(vertex));
    }
  }
  if (const Settings engine = import.root.child("Simulation"); engine && free_corners.empty())
    engine.pass_over_all_keys();
  for (const RigidBody& body : bodies) {
    const bool container = is_container(import, body);
    import.has_container = import.has_container || container;
    scene::Json& solids = import.scene.json["solids"];
    scene::Json solid{{"name", fmt::format("body_{}", solids.size())}};
    solid.update(encoded_shape(import, body, container, free_corners));
    if (container) solid["container"] = true;
    solid["slip"] = import.walls_drag ? "auto" : "free";
    if (!free_corners.empty()) solid["friction"] = body.settings.number("friction", 0.2);
    if (body.is_free) solid.update(encoded_freedom(import, body, container));
    import.solids_by_id[body.settings.number("id", 0)] = solids.size();
    solids.push_back(solid);
  }
}

}  // namespace octosph::importer::splish
