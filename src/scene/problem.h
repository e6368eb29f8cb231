#pragma once

#include <string>
#include <string_view>

#include "octosph/error.h"
#include "octosph/scene.h"

namespace octosph {

/// The error `source: key: cause`, less the parts that are empty. `key` is a dotted path such as `fluids.0.box`.
inline InputError scene_error(const Scene& scene, std::string_view key, std::string_view cause) {
  std::string message;
  if (!scene.source.empty()) message.append(scene.source.string()).append(": ");
  if (!key.empty()) message.append(key).append(": ");
  return InputError{message.append(cause)};
}

}  // namespace octosph
