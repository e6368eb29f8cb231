// A header of names and numbers, and then the rows of heights, from north to south.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>

#include "core/input_file.h"
#include "formats/mesh/mesh_text.h"
#include "formats/terrain/readers.h"

namespace octosph::formats {
namespace {

// GDAL writes dx and dy for cells that are not square.
constexpr auto GRID_KEYS = std::to_array<std::string_view>(
    {"ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"});

class GridHeader {
 public:
  /// Removes it from `text`.
  explicit GridHeader(std::string_view& text) {
    for (std::string_view rest = text;; text = rest) {
      const std::string key = lower_case(std::string(take_word(rest)));
      if (std::ranges::count(GRID_KEYS, key) == 0) break;
      values_[key] = number_in_mesh_text(take_word(rest));
    }
    if (values_.empty()) throw InputError("is neither an ESRI ASCII grid nor a GeoTIFF");
  }

  [[nodiscard]] std::optional<double> find(const std::string& key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? std::optional(found->second) : std::nullopt;
  }

  [[nodiscard]] double at(const std::string& key) const {
    if (const auto value = find(key)) return *value;
    fail_as_damaged("its header has no " + key);
  }

  [[nodiscard]] double cell_size(const std::string& axis) const {
    const double size = at(find("d" + axis) ? "d" + axis : "cellsize");
    if (!(size > 0)) throw InputError(fmt::format("the size of its cells must be positive, not {}", size));
    return size;
  }

  [[nodiscard]] double lowest_center(const std::string& axis) const {
    const auto center = find(axis + "llcenter");
    return center ? *center : at(axis + "llcorner") + cell_size(axis) / 2;
  }

 private:
  std::map<std::string, double> values_;
};

/// The coordinate system lies in a file beside the grid, as well-known text or in ArcInfo's older form.
std::string advice_on_projection(std::filesystem::path file, const geometry::HeightGrid& grid) {
  constexpr std::size_t MOST_BYTES = 1 << 14;
  const std::string text = lower_case(start_of_file(file.replace_extension(".prj"), MOST_BYTES));
  const auto has = [&](std::string_view word) { return text.find(word) != std::string::npos; };
  if ((has("geogcs") || has("geogcrs") || has("geographic")) && !has("projcs") && !has("projcrs")) {
    throw InputError(std::string(IN_DEGREES));
  }
  if (has("foot") || has("feet")) return advice_on_feet(!has("0.3048]") && !has("0.3048,"));
  return has("web_mercator") || has("pseudo-mercator") ? advice_on_web_mercator(grid) : "";
}

}  // namespace

TerrainFile read_esri_ascii(const std::filesystem::path& file) {
  const std::string bytes = read_input_file(file);
  std::string_view text = unmarked_text(bytes);
  const GridHeader header(text);
  geometry::HeightGrid grid = grid_of_size(header.at("ncols"), header.at("nrows"));
  grid.column_step.x = header.cell_size("x");
  grid.row_step.y = -header.cell_size("y");
  grid.first = Vec3{header.lowest_center("x"), header.lowest_center("y"), 0} - double(grid.rows - 1) * grid.row_step;

  const std::optional<double> no_data = header.find("nodata_value");
  const std::size_t cells = grid.columns * grid.rows;
  for (std::string_view word = take_word(text); !word.empty() && grid.heights.size() <= cells; word = take_word(text)) {
    grid.heights.push_back(height_or_nan(number_in_mesh_text(word), no_data));
  }
  if (grid.heights.size() != cells) {
    fail_as_damaged(fmt::format("it has {} heights than its {} columns and {} rows take",
                                grid.heights.size() < cells ? "fewer" : "more", grid.columns, grid.rows));
  }
  std::string advice = advice_on_projection(file, grid);
  return {std::move(grid), std::move(advice)};
}

}  // namespace octosph::formats
