#include "formats/terrain_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/bounds.h"
#include "core/input_file.h"
#include "formats/terrain/readers.h"
#include "scene/limits.h"
#include "scene/problem.h"

namespace octosph::formats {
namespace {

Box extent_of(const geometry::HeightGrid& grid) {
  Box extent = empty_bounds();
  for (const double column : {-0.5, double(grid.columns) - 0.5}) {
    for (const double row : {-0.5, double(grid.rows) - 0.5})
      grow(extent, grid.first + column * grid.column_step + row * grid.row_step);
  }
  return extent;
}

/// An ASCII grid need not come with its coordinate system. No land is many times as high as it is wide.
bool seems_in_degrees(const geometry::HeightGrid& grid, double relief) {
  const Box extent = extent_of(grid);
  return overlaps(extent, {{-180, -90, 0}, {360, 90, 0}}) && length(grid.column_step) < 0.1 &&
         relief > 10 * longest_side(extent);
}

}  // namespace

geometry::HeightGrid grid_of_size(double columns, double rows) {
  if (!(columns >= 1 && rows >= 1) || columns != std::floor(columns) || rows != std::floor(rows)) {
    throw InputError(fmt::format("cannot have {} columns and {} rows", columns, rows));
  }
  if (columns * rows > scene::MAX_TERRAIN_CELLS) {
    throw InputError(fmt::format("has {} by {} cells, past the limit of {} in all; crop it or make it coarser", columns,
                                 rows, scene::MAX_TERRAIN_CELLS));
  }
  return {std::size_t(columns), std::size_t(rows)};
}

double height_or_nan(double stored, std::optional<double> no_data) {
  // The mark is often written with more digits, or fewer, than the cells have.
  const bool is_marked = no_data && std::abs(stored - *no_data) <= 1e-7 * std::abs(*no_data);
  const bool is_usual_mark = stored == -9999 || stored == -32768 || std::abs(stored) > scene::LARGEST_NUMBER;
  return is_marked || is_usual_mark ? std::numeric_limits<double>::quiet_NaN() : stored;
}

std::string advice_on_feet(bool are_survey_feet) {
  const double foot = are_survey_feet ? 1200.0 / 3937 : 0.3048;
  return fmt::format(R"(is in feet; give the solid "scale": {:.12g}, or three factors if only some axes are)", foot);
}

std::string advice_on_web_mercator(const geometry::HeightGrid& grid) {
  constexpr double EARTH_RADIUS = 6378137;
  return fmt::format(R"(is in Web Mercator, which stretches lengths; give the solid a "scale" of {:.6g} along its two )"
                     "level axes, or project it to UTM",
                     1 / std::cosh(middle(extent_of(grid)).y / EARTH_RADIUS));
}

TerrainFile read_terrain(const std::filesystem::path& file) {
  input_file_size(file, scene::MAX_MESH_BYTES);
  const std::string start = start_of_file(file, 2);
  TerrainFile terrain = start == "II" || start == "MM" ? read_geotiff(file) : read_esri_ascii(file);
  const geometry::HeightGrid& grid = terrain.grid;
  const double reach = length(grid.first) + length(grid.column_step) + length(grid.row_step);
  if (!(reach <= scene::LARGEST_NUMBER) || cross(grid.column_step, grid.row_step).z == 0) {
    throw InputError("its place must be finite, and its cells must have a size");
  }
  Interval heights{HUGE_VAL, -HUGE_VAL};
  for (const double height : grid.heights) heights = {std::fmin(heights.min, height), std::fmax(heights.max, height)};
  if (heights.min > heights.max) throw InputError("has no data in any cell");
  if (seems_in_degrees(grid, heights.max - heights.min)) throw InputError(fmt::format("it seems that {}", IN_DEGREES));
  return terrain;
}

}  // namespace octosph::formats
