// A reader for each format of height grid, and what they share. Errors give the cause alone.
#pragma once

#include <optional>
#include <string_view>

#include "formats/terrain_files.h"

namespace octosph::formats {

constexpr std::string_view IN_DEGREES =
    "its coordinates are degrees of longitude and latitude; project it to meters first, as `gdalwarp -t_srs` does";

TerrainFile read_esri_ascii(const std::filesystem::path& file);

/// Throws InputError in a build without libtiff.
TerrainFile read_geotiff(const std::filesystem::path& file);

/// With no heights yet. Throws InputError for a size past the limit.
geometry::HeightGrid grid_of_size(double columns, double rows);

/// NaN for the file's mark of no data, and for the usual marks, which files often fail to declare.
double height_or_nan(double stored, std::optional<double> no_data);

std::string advice_on_feet(bool are_survey_feet);
std::string advice_on_web_mercator(const geometry::HeightGrid& grid);

}  // namespace octosph::formats
