#pragma once

#include <cstdint>
#include <vector>

namespace octosph {

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> pixels;  ///< sRGB, three bytes a pixel, top row first.
};

}  // namespace octosph
