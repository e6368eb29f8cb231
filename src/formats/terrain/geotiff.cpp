// libtiff decodes the cells. Their place and units are in the tags and keys of the OGC's GeoTIFF standard, and GDAL's
// own tags give the mark of no data and the scale of stored heights.
#include <fmt/format.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <limits>
#include <map>
#include <memory>
#include <pugixml.hpp>
#include <span>

#include "formats/stored_numbers.h"
#include "formats/terrain/readers.h"

namespace octosph::formats {
namespace {

constexpr std::uint32_t PIXEL_SCALE_TAG = 33550;
constexpr std::uint32_t TIE_POINT_TAG = 33922;
constexpr std::uint32_t TRANSFORMATION_TAG = 34264;
constexpr std::uint32_t KEY_DIRECTORY_TAG = 34735;
constexpr std::uint32_t GDAL_METADATA_TAG = 42112;
constexpr std::uint32_t GDAL_NO_DATA_TAG = 42113;

constexpr int MODEL_TYPE_KEY = 1024;
constexpr int GEOGRAPHIC_MODEL = 2;
constexpr int RASTER_TYPE_KEY = 1025;
constexpr int PIXEL_IS_POINT = 2;
constexpr int PROJECTION_KEY = 3072;
constexpr int WEB_MERCATOR = 3857;
constexpr int LINEAR_UNITS_KEY = 3076;
constexpr int VERTICAL_UNITS_KEY = 4099;
constexpr int FOOT = 9002;
constexpr int SURVEY_FOOT = 9003;

constexpr tmsize_t MOST_BLOCK_BYTES = 256 << 20;

class TiffFile {
 public:
  explicit TiffFile(const std::filesystem::path& file) {
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), MOST_BLOCK_BYTES);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &error_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, &warning_);
#ifdef _WIN32
    tiff_.reset(TIFFOpenWExt(file.c_str(), "rm", options.get()));
#else
    tiff_.reset(TIFFOpenExt(file.c_str(), "rm", options.get()));
#endif
    if (!tiff_) fail();
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  [[noreturn]] void fail() const { throw InputError("cannot be read as a TIFF: " + printable(error_.data(), 200)); }

  template <class Number>
  [[nodiscard]] Number number(std::uint32_t tag) const {
    Number value = 0;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

  /// Empty if it is absent. How it is asked for depends on whether libtiff, or a program that shares it, knows the tag.
  template <class Item>
  [[nodiscard]] std::span<const Item> list(std::uint32_t tag, TIFFDataType type) const {
    const TIFFField* field = TIFFFindField(get(), tag, type);
    const Item* items = nullptr;
    const auto with_count = [&](auto count) {
      return TIFFGetField(get(), tag, &count, &items) != 0 ? std::span(items, count) : std::span<const Item>();
    };
    if (field == nullptr) return {};
    if (TIFFFieldPassCount(field) != 0) {
      return TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? with_count(std::uint32_t{}) : with_count(std::uint16_t{});
    }
    if constexpr (std::is_same_v<Item, char>) {
      if (TIFFGetField(get(), tag, &items) != 0) return std::string_view(items);
    }
    return {};
  }

  [[nodiscard]] std::string text(std::uint32_t tag) const {
    const std::span<const char> letters = list<char>(tag, TIFF_ASCII);
    return {letters.begin(), std::ranges::find(letters, '\0')};
  }

 private:
  using Message = std::array<char, 256>;

  static int keep_message(TIFF* /*tiff*/, void* message, const char* /*module*/, const char* format, va_list values) {
    std::vsnprintf(static_cast<Message*>(message)->data(), sizeof(Message), format, values);
    return 1;
  }

  Message error_{};
  Message warning_{};  // Each tag of GeoTIFF's gives one, since libtiff does not know them.
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

/// Those whose value is one number. After a header, each has its name, where its value lies, a count and the value.
std::map<int, int> geo_keys_of(const TiffFile& tiff) {
  const auto directory = tiff.list<std::uint16_t>(KEY_DIRECTORY_TAG, TIFF_SHORT);
  std::map<int, int> keys;
  for (std::size_t at = 4; at + 4 <= directory.size(); at += 4) {
    if (directory[at + 1] == 0) keys[directory[at]] = directory[at + 3];
  }
  return keys;
}

void place_cells(const TiffFile& tiff, bool pixel_is_point, geometry::HeightGrid& grid) {
  const auto scale = tiff.list<double>(PIXEL_SCALE_TAG, TIFF_DOUBLE);
  const auto tie = tiff.list<double>(TIE_POINT_TAG, TIFF_DOUBLE);
  const auto matrix = tiff.list<double>(TRANSFORMATION_TAG, TIFF_DOUBLE);
  if (scale.size() >= 2 && tie.size() >= 6) {
    grid.column_step.x = scale[0];
    grid.row_step.y = -scale[1];
    grid.first = Vec3{tie[3], tie[4], 0} - tie[0] * grid.column_step - tie[1] * grid.row_step;
  } else if (matrix.size() == 16) {
    grid.column_step = {matrix[0], matrix[4], 0};
    grid.row_step = {matrix[1], matrix[5], 0};
    grid.first = {matrix[3], matrix[7], 0};
  } else {
    throw InputError("does not say where its cells lie or how large they are; save it as a GeoTIFF");
  }
  if (!pixel_is_point) grid.first += (grid.column_step + grid.row_step) / 2;
}

NumberType cell_type_of(const TiffFile& tiff) {
  if (const auto bands = tiff.number<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL); bands != 1) {
    throw InputError(fmt::format("has {} bands, as a picture has; save the band of heights alone", bands));
  }
  const auto format = tiff.number<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
  const auto bits = tiff.number<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  const std::map<int, std::vector<NumberType>> types{
      {SAMPLEFORMAT_UINT, {number_type<std::uint8_t>(), number_type<std::uint16_t>(), number_type<std::uint32_t>()}},
      {SAMPLEFORMAT_INT, {number_type<std::int8_t>(), number_type<std::int16_t>(), number_type<std::int32_t>()}},
      {SAMPLEFORMAT_IEEEFP, {number_type<float>(), number_type<double>()}}};
  if (types.contains(format)) {
    for (const NumberType& type : types.at(format)) {
      if (8 * type.size == bits) return type;
    }
  }
  throw InputError(fmt::format("its {}-bit cells cannot be read; save them as 32-bit floats", bits));
}

/// A strip is taken as a tile that is as wide as the grid.
void read_cells(const TiffFile& tiff, geometry::HeightGrid& grid) {
  const NumberType type = cell_type_of(tiff);
  const std::optional<double> no_data = number_in(trimmed(tiff.text(GDAL_NO_DATA_TAG)));
  const bool is_tiled = TIFFIsTiled(tiff.get()) != 0;
  const std::size_t width = is_tiled ? tiff.number<std::uint32_t>(TIFFTAG_TILEWIDTH) : grid.columns;
  const std::size_t height = is_tiled
                                 ? tiff.number<std::uint32_t>(TIFFTAG_TILELENGTH)
                                 : std::min<std::size_t>(tiff.number<std::uint32_t>(TIFFTAG_ROWSPERSTRIP), grid.rows);
  const double bytes = double(width) * double(height) * double(type.size);
  if (bytes == 0 || bytes > MOST_BLOCK_BYTES) fail_as_damaged(fmt::format("a tile has {} by {} cells", width, height));

  std::string block(std::size_t(bytes), '\0');
  const auto decode = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
  grid.heights.assign(grid.columns * grid.rows, std::numeric_limits<double>::quiet_NaN());
  std::uint32_t number = 0;
  for (std::size_t top = 0; top < grid.rows; top += height) {
    for (std::size_t left = 0; left < grid.columns; left += width, ++number) {
      if (TIFFGetStrileByteCount(tiff.get(), number) == 0) continue;  // A sparse file leaves out tiles with no data.
      if (decode(tiff.get(), number, block.data(), std::ssize(block)) < 0) tiff.fail();
      for (std::size_t row = top; row < std::min(top + height, grid.rows); ++row) {
        for (std::size_t column = left; column < std::min(left + width, grid.columns); ++column) {
          const char* stored = &block[((row - top) * width + column - left) * type.size];
          grid.heights[row * grid.columns + column] = height_or_nan(type.read(stored, std::endian::native), no_data);
        }
      }
    }
  }
}

void unscale_heights(const TiffFile& tiff, geometry::HeightGrid& grid) {
  pugi::xml_document metadata;
  metadata.load_string(tiff.text(GDAL_METADATA_TAG).c_str());
  const auto item = [&](const char* role, double otherwise) {
    const pugi::xml_node node = metadata.child("GDALMetadata").find_child_by_attribute("Item", "role", role);
    return node.empty() ? otherwise : required_number(trimmed(node.child_value()));
  };
  const double scale = item("scale", 1);
  const double offset = item("offset", 0);
  for (double& height : grid.heights) height = height_or_nan(height * scale + offset, std::nullopt);
}

}  // namespace

TerrainFile read_geotiff(const std::filesystem::path& file) {
  const TiffFile tiff(file);
  std::map<int, int> keys = geo_keys_of(tiff);
  if (keys[MODEL_TYPE_KEY] == GEOGRAPHIC_MODEL) throw InputError(std::string(IN_DEGREES));
  TerrainFile terrain{
      grid_of_size(tiff.number<std::uint32_t>(TIFFTAG_IMAGEWIDTH), tiff.number<std::uint32_t>(TIFFTAG_IMAGELENGTH))};
  place_cells(tiff, keys[RASTER_TYPE_KEY] == PIXEL_IS_POINT, terrain.grid);
  read_cells(tiff, terrain.grid);
  unscale_heights(tiff, terrain.grid);
  if (keys[PROJECTION_KEY] == WEB_MERCATOR) terrain.scale_advice = advice_on_web_mercator(terrain.grid);
  for (const int unit : {keys[VERTICAL_UNITS_KEY], keys[LINEAR_UNITS_KEY]}) {
    if (unit == FOOT || unit == SURVEY_FOOT) terrain.scale_advice = advice_on_feet(unit == SURVEY_FOOT);
  }
  return terrain;
}

}  // namespace octosph::formats
