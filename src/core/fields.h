// The table of a Frame's fields. Whatever handles every field loops over it, and so takes a new one with no change.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <vector>

#include "octosph/arrays.h"
#include "octosph/frame.h"

namespace octosph {

/// Its type is that of the array that it is visited with.
struct FieldInfo {
  std::string_view name;                      ///< In files and messages.
  std::optional<ParticleField> key{};         ///< A Frame's `scalars` have none.
  std::string_view array_name{};              ///< In Python.
  std::array<std::string_view, 3> columns{};  ///< Of a vector, in a table.
  std::string_view unit{};
  bool is_interpolated = true;  ///< Between steps. If not, a particle keeps its value for life.
  bool is_optional = false;     ///< Its array may be empty, and is then not written.

  [[nodiscard]] std::string_view column(int component) const { return columns[0].empty() ? name : columns[component]; }
};

/// Calls `visit(field, array...)` for each field that all scenes have, in the order of files, with each frame's array.
template <class Visit, class... Frames>
void for_each_built_in_field(const Visit& visit, Frames&... frames) {
  using enum ParticleField;
  using Info = FieldInfo;
  visit(Info{.name = "id", .key = ids, .array_name = "ids", .is_interpolated = false}, frames.ids...);
  visit(Info{.name = "position", .key = positions, .array_name = "positions", .columns = {"x", "y", "z"}, .unit = "m"},
        frames.positions...);
  visit(Info{.name = "velocity",
             .key = velocities,
             .array_name = "velocities",
             .columns = {"vx", "vy", "vz"},
             .unit = "m/s"},
        frames.velocities...);
  visit(Info{.name = "density", .key = densities, .array_name = "densities", .unit = "kg/m³"}, frames.densities...);
  visit(Info{.name = "pressure", .key = pressures, .array_name = "pressures", .unit = "Pa"}, frames.pressures...);
  visit(Info{.name = "material", .key = materials, .array_name = "materials", .is_interpolated = false},
        frames.materials...);
  visit(Info{.name = "foam", .key = foam, .array_name = "foam", .is_optional = true}, frames.foam...);
}

/// Calls `visit(field, array...)` for those and for the wide ids: all that has to move with a particle, but its
/// scalars.
template <class Visit, class... Frames>
void for_each_built_in_array(const Visit& visit, Frames&... frames) {
  for_each_built_in_field(visit, frames...);
  visit(FieldInfo{.name = "id", .is_interpolated = false, .is_optional = true}, frames.wide_ids...);
}

/// Calls `visit(field, array)` for the built-in arrays, and then for the frame's scalars.
template <class AnyFrame, class Visit>
void for_each_field(AnyFrame& frame, const Visit& visit) {
  for_each_built_in_array(visit, frame);
  for (auto& scalar : frame.scalars) visit(FieldInfo{.name = scalar.name}, scalar.values);
}

/// The same, less the optional fields that the frame leaves empty. A frame of no particles has them all, or ParaView
/// would lose them for a series that starts with one. Wide ids take the place of the others.
template <class Visit>
void for_each_written_field(const Frame& frame, const Visit& visit) {
  const auto visit_if_written = [&](const FieldInfo& field, const auto& values) {
    if (field.key == ParticleField::ids && !frame.wide_ids.empty()) return visit(field, frame.wide_ids);
    if (!field.is_optional || values.size() == frame.size()) visit(field, values);
  };
  for_each_built_in_field(visit_if_written, frame);
  for (const ScalarField& scalar : frame.scalars) visit_if_written({.name = scalar.name}, scalar.values);
}

/// Gives a frame that has only its wide ids the others too.
inline void add_narrow_ids(Frame& frame) { frame.ids.assign(frame.wide_ids.begin(), frame.wide_ids.end()); }

inline FieldInfo field_info(ParticleField key) {
  FieldInfo found;
  for_each_built_in_field([&](const FieldInfo& field) {
    if (field.key == key) found = field;
  });
  return found;
}

/// Null if the frame has no scalar of that name.
inline const std::vector<float>* find_scalar(const Frame& frame, std::string_view name) {
  const auto found = std::ranges::find(frame.scalars, name, &ScalarField::name);
  return found == frame.scalars.end() ? nullptr : &found->values;
}

/// Whether a scalar of this name would clash with a field or a column in some file, or with a color for pictures.
/// Letter case is ignored, as it is in a table's header.
inline bool is_reserved_field_name(std::string_view name) {
  const auto is_same = [name](std::string_view reserved) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? char(letter - 'A' + 'a') : letter; };
    return std::ranges::equal(name, reserved, {}, lower);
  };
  bool is_reserved = is_same("speed") || is_same("v") || is_same("pscale");  // The last two are bgeo's.
  for_each_built_in_field([&](const FieldInfo& field) {
    is_reserved = is_reserved || is_same(field.name) || std::ranges::any_of(field.columns, is_same);
  });
  return is_reserved;
}

/// One number of a particle's value, which is a number or a vector.
template <class Value>
decltype(auto) component(Value& value, [[maybe_unused]] int index) {
  if constexpr (std::is_arithmetic_v<Value>) {
    return value;
  } else {
    return value[index];
  }
}

/// The type of the numbers in a field's array, and how many each particle has.
template <class Array>
using NumberIn = std::remove_cvref_t<decltype(component(std::declval<Array&>()[0], 0))>;
template <class Array>
constexpr int COMPONENTS_IN = std::is_arithmetic_v<typename std::remove_cvref_t<Array>::value_type> ? 1 : 3;

}  // namespace octosph
