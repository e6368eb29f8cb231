#pragma once

#include <array>

#include "octosph/backend.h"

namespace octosph {

constexpr std::array BUILDERS{TreeBuilder::device, TreeBuilder::host};

inline const char* name_of(TreeBuilder builder) { return builder == TreeBuilder::host ? "host tree" : "device tree"; }

inline BackendOptions with_builder(BackendOptions options, TreeBuilder builder) {
  options.tree = builder;
  return options;
}

}  // namespace octosph
