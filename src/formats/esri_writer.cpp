#include "formats/esri_writer.h"

#include <fmt/format.h>

#include <iterator>
#include <string>

namespace octosph::formats {

void write_esri_grid(std::ostream& stream, const RasterLayout& layout,
                     const std::function<float(std::size_t column, std::size_t row)>& value_at) {
  stream << fmt::format(
      "ncols {}\nnrows {}\nxllcorner {:.15g}\nyllcorner {:.15g}\ncellsize {:.15g}\nNODATA_value -9999\n",
      layout.columns, layout.rows, layout.west, layout.south, layout.cell);
  for (std::size_t row = 0; row < layout.rows; ++row) {
    std::string line;
    // Readers take a grid with no decimal point near its start for one of integers.
    for (std::size_t column = 0; column < layout.columns; ++column)
      fmt::format_to(std::back_inserter(line), "{:#.6g} ", value_at(column, row));
    line.back() = '\n';
    stream << line;
  }
}

}  // namespace octosph::formats
