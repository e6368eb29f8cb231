#pragma once

#include <string>
#include <string_view>

#include "octosph/error.h"
#include "octosph/scene.h"

namespace octosph {

/// No number of a scene or its files is larger. Products of a few such numbers still fit the solver's floats.
constexpr double LARGEST_NUMBER = 1e12;

constexpr std::string_view POINTS_ON_A_SOLID =
    R"(only a fluid can be given as points; a solid needs "box", "sphere", "cylinder" or "mesh")";

/// The error `source: key: cause`, less the parts that are empty. `key` is a dotted path such as `fluids.0.box`.
inline InputError scene_error(const Scene& scene, std::string_view key, std::string_view cause) {
  std::string message;
  if (!scene.source.empty()) message.append(scene.source.string()).append(": ");
  if (!key.empty()) message.append(key).append(": ");
  return InputError{message.append(cause)};
}

}  // namespace octosph
