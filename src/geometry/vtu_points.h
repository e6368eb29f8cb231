#pragma once

#include <cstdint>
#include <string>

#include "octosph/scene.h"

namespace octosph {

/// The points of all the pieces of a VTK unstructured grid, with their field `velocity` if there is one. Cells are
/// ignored. Throws InputError with the cause alone, and before it decodes anything for more than `limit` points.
Points read_vtu_points(std::string bytes, std::uint64_t limit);

}  // namespace octosph
