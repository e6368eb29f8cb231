// Takes the place of geotiff.cpp in a build without libtiff.
#include "formats/terrain/readers.h"
#include "octosph/error.h"

namespace octosph::formats {

TerrainFile read_geotiff(const std::filesystem::path& /*file*/) {
  throw InputError(
      "is a TIFF, which this build cannot read, as it was made without libtiff 4.5 or later; save it as an ESRI ASCII "
      "grid, as `gdal_translate -of AAIGrid` does");
}

}  // namespace octosph::formats
