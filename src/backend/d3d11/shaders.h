// The compiled shaders, which cmake/passes.cmake embeds.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace octosph::backend {

/// Where a pass's struct holds a buffer. Those that it reads take registers t0 and up, the others u0 and up.
struct Binding {
  std::size_t offset;
  bool writes;
};

struct Shader {
  std::string_view label;
  std::span<const unsigned char> code;
  std::vector<Binding> bindings{};  ///< The pass's constants end where the first begins.
  bool reduces = false;
  unsigned threads_each = 1;  ///< For an index.
};

const Shader* add_reductions_shader();
const Shader* place_corner_shader();
const Shader* shade_pixel_shader();

}  // namespace octosph::backend
