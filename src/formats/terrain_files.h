#pragma once

#include <filesystem>
#include <string>

#include "geometry/height_grid.h"

namespace octosph::formats {

struct TerrainFile {
  geometry::HeightGrid grid;   ///< In the file's own coordinates and units.
  std::string scale_advice{};  ///< Empty unless the file says that its units are not true meters.
};

/// An ESRI ASCII grid or a GeoTIFF. One in degrees is refused. Throws InputError with the cause alone.
TerrainFile read_terrain(const std::filesystem::path& file);

}  // namespace octosph::formats
