#include "scene/names.h"
#include "scene/read_parts.h"

namespace octosph {
namespace {

namespace fs = std::filesystem;

Sphere read_sphere(const Value& value) {
  value.expect_keys({"center", "radius"});
  return {value.at("center").as<Vec3>(), value.at("radius").as<double>()};
}

Cylinder read_cylinder(const Value& value) {
  value.expect_keys({"from", "to", "radius"});
  return {value.at("from").as<Vec3>(), value.at("to").as<Vec3>(), value.at("radius").as<double>()};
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

}  // namespace

fs::path read_path(const Value& value, const fs::path& folder) {
  const auto file = value.as<std::string>();
  if (file.empty()) return {};
  return folder / std::u8string(file.begin(), file.end());
}

Box read_box(const Value& value) {
  value.expect_keys({"min", "max"});
  return {value.at("min").as<Vec3>(), value.at("max").as<Vec3>()};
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

}  // namespace octosph
