#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <string_view>

#include "octosph/error.h"
#include "octosph/scene.h"

namespace octosph::scene {

/// No number of a scene or its files is larger. Products of a few such numbers still fit the solver's floats.
constexpr double LARGEST_NUMBER = 1e12;

/// No number that must be positive is smaller.
constexpr double SMALLEST_NUMBER = 1e-12;

constexpr std::string_view POINTS_ON_A_SOLID =
    R"(only a fluid can be given as points; a solid needs "box", "sphere", "cylinder" or "mesh")";

constexpr std::string_view POINTS_ON_A_SINK =
    R"(only a fluid can be given as points; a sink needs "box", "sphere", "cylinder" or "mesh")";

constexpr std::string_view POINTS_ON_AN_ABSORBER =
    R"(only a fluid can be given as points; an absorber needs "box", "sphere", "cylinder" or "mesh")";

constexpr std::string_view POINTS_ON_A_PROBE =
    R"(only a fluid can be given as points; a volume probe needs "box", "sphere", "cylinder" or "mesh")";

/// What is wrong with `time` following `previous` in a table, if anything.
inline std::optional<std::string> problem_with_order(double time, double previous) {
  if (time < previous) return fmt::format("must not run backwards, but {} follows {}", time, previous);
  if (time - previous < SMALLEST_NUMBER)
    return fmt::format("must increase, but {} is repeated with other values", time);
  return std::nullopt;
}

/// The error `source: key: cause`, less the parts that are empty. `key` is a dotted path such as `fluids.0.box`.
inline InputError scene_error(const Scene& scene, std::string_view key, std::string_view cause) {
  std::string message;
  if (!scene.source.empty()) message.append(scene.source.string()).append(": ");
  if (!key.empty()) message.append(key).append(": ");
  return InputError{message.append(cause)};
}

inline std::string scene_warning(const Scene& scene, std::string_view key, std::string_view cause) {
  return scene_error(scene, key, cause).what();
}

}  // namespace octosph::scene
