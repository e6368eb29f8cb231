#pragma once

#include <cstddef>
#include <cstdint>

#include "octosph/frame.h"

namespace octosph::runner {

inline std::uint64_t id_of(const Frame& frame, std::size_t particle) { return frame.ids[particle]; }

}  // namespace octosph::runner
