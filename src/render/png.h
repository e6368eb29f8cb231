#pragma once

#include <cstdint>
#include <vector>

#include "octosph/renderer.h"

namespace octosph {

/// The bytes of a PNG file, compressed for speed rather than size.
std::vector<std::uint8_t> encode_png(const Picture& picture);

}  // namespace octosph
