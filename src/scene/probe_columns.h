#pragma once

#include <string_view>

#include "octosph/scene.h"

namespace octosph {

/// A letter for each column of a probe that has several.
inline std::string_view column_suffixes(Probe::Kind kind) {
  using enum Probe::Kind;
  if (kind == pressure || kind == height || kind == elevation) return "";
  return kind == orientation ? "wxyz" : "xyz";
}

}  // namespace octosph
