#include <fmt/compile.h>
#include <fmt/format.h>

#include <functional>
#include <limits>
#include <utility>

#include "core/fields.h"
#include "formats/bytes.h"
#include "formats/particle_files.h"
#include "octosph/error.h"
#include "scene/csv_reader.h"
#include "scene/names.h"

namespace octosph::formats {
namespace {

template <class Number>
Number converted(double number) {
  if (std::is_integral_v<Number> && (number < 0 || !(number < double(std::numeric_limits<Number>::max()) + 1))) {
    throw InputError(fmt::format("the file is damaged: {} is no id or material", number));
  }
  return Number(number);
}

void write_csv_header(std::ostream& stream, const Frame& frame) {
  std::string header;
  for_each_written_field(frame, [&]<class Array>(const FieldInfo& field, const Array& /*values*/) {
    for (int part = 0; part < COMPONENTS_IN<Array>; ++part) header.append(field.column(part)).push_back(',');
  });
  header.back() = '\n';
  stream << header;
}

void write_csv_rows(std::ostream& stream, const Frame& frame) {
  write_rows(stream, frame.size(), [&](fmt::memory_buffer& rows, std::size_t i) {
    for_each_written_field(frame, [&]<class Array>(const FieldInfo& /*field*/, const Array& values) {
      for (int part = 0; part < COMPONENTS_IN<Array>; ++part) {
        fmt::format_to(fmt::appender(rows), FMT_COMPILE("{},"), component(values[i], part));
      }
    });
    rows[rows.size() - 1] = '\n';
  });
}

}  // namespace

void write_csv_pieces(std::ostream& stream, const FrameInPieces& frame) {
  bool has_header = false;
  frame.for_each_piece([&](const Frame& piece) {
    if (!std::exchange(has_header, true)) write_csv_header(stream, piece);
    write_csv_rows(stream, piece);
  });
}

Frame read_csv_frame(std::string_view text) {
  if (!text.ends_with('\n')) throw InputError("the file is truncated: its last row has no end");
  scene::CsvReader table(text, scene::AXIS_NAMES);
  Frame frame;
  std::vector<std::function<void()>> cell_readers;
  const auto read_field = [&]<class Array>(const FieldInfo& field, Array& values) {
    if (field.is_optional && !table.find_column(field.name)) return;
    for (int part = 0; part < COMPONENTS_IN<Array>; ++part) {
      cell_readers.emplace_back([&, part, column = table.column(field.column(part))] {
        if (part == 0) values.emplace_back();
        component(values.back(), part) = converted<NumberIn<Array>>(table.number(column));
      });
    }
  };
  for_each_built_in_field(
      [&](const FieldInfo& field, auto& values) {
        field.key == ParticleField::ids ? read_field(field, frame.wide_ids) : read_field(field, values);
      },
      frame);
  // Until the first row is taken, the cells are the header's, in their own letter case.
  for (std::size_t column = 0; column < table.cell_count(); ++column) {
    if (is_reserved_field_name(table.cell(column))) continue;
    cell_readers.emplace_back([&, column, scalar = frame.scalars.size()] {
      frame.scalars[scalar].values.push_back(float(table.number(column)));
    });
    frame.scalars.push_back({.name = std::string(table.cell(column)), .values = {}});
  }
  while (table.next_row()) {
    for (const auto& read_cell : cell_readers) read_cell();
  }
  add_narrow_ids(frame);
  if (std::ranges::equal(frame.ids, frame.wide_ids)) frame.wide_ids = {};
  return frame;
}

}  // namespace octosph::formats
