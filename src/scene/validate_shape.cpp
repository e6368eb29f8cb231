#include <fmt/format.h>

#include <cmath>

#include "scene/checks.h"
#include "scene/names.h"
#include "scene/problem.h"

namespace octosph {
namespace {

void geometry(const Checks& check, Key key, const Box& box) {
  check.finite(key + ".min", box.min);
  check.finite(key + ".max", box.max);
  for (int axis = 0; axis < 3; ++axis) {
    if (box.min[axis] < box.max[axis]) continue;
    check.fail(key, fmt::format("min must be less than max, but in {} they are {} and {}", AXIS_NAMES[axis],
                                box.min[axis], box.max[axis]));
  }
}

void geometry(const Checks& check, Key key, const Sphere& sphere) {
  check.finite(key + ".center", sphere.center);
  check.positive(key + ".radius", sphere.radius);
}

void geometry(const Checks& check, Key key, const Cylinder& cylinder) {
  check.finite(key + ".from", cylinder.from);
  check.finite(key + ".to", cylinder.to);
  check.require(length(cylinder.to - cylinder.from) >= SMALLEST_NUMBER, key, "from and to must differ");
  check.positive(key + ".radius", cylinder.radius);
}

void geometry(const Checks& check, Key key, const Mesh& mesh) {
  check.require(!mesh.file.empty(), key + ".file", "must not be empty");
}

void all_finite(const Checks& check, Key key, const std::vector<Vec3>& vectors) {
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    // Making a key for each of millions would be slow.
    if (!(length(vectors[i]) <= LARGEST_NUMBER)) check.finite(fmt::format("{}.{}", key, i), vectors[i]);
  }
}

void geometry(const Checks& check, Key key, const Points& points) {
  const auto& [file, positions, velocities] = points;
  check.require(!file.empty() || !positions.empty(), key, "needs a file's name, or at least one position");
  check.require(file.empty() || (positions.empty() && velocities.empty()), key,
                "takes a file, or positions and velocities, but not both");
  check.require(velocities.empty() || velocities.size() == positions.size(), key + ".velocities",
                fmt::format("must have one for each of the {} positions, not {}", positions.size(), velocities.size()));
  all_finite(check, key + ".positions", positions);
  all_finite(check, key + ".velocities", velocities);
}

}  // namespace

void validate_box(const Checks& check, Key key, const Box& box) { geometry(check, key, box); }

void validate_shape(const Checks& check, Key key, const Shape& shape) {
  const std::string geometry_key = fmt::format("{}.{}", key, GEOMETRY_NAMES[shape.geometry.index()]);
  std::visit([&](const auto& each) { geometry(check, geometry_key, each); }, shape.geometry);
  check.finite(key + ".scale", shape.scale);
  for (int axis = 0; axis < 3; ++axis) {
    check.require(std::abs(shape.scale[axis]) >= SMALLEST_NUMBER, key + ".scale", "must not be zero");
  }
  check.finite(key + ".rotate", shape.rotate);
  check.finite(key + ".translate", shape.translate);
}

}  // namespace octosph
