#pragma once

#include <cstddef>
#include <initializer_list>
#include <map>
#include <span>
#include <string_view>

#include "octosph/vec3.h"
#include "scene/column_names.h"
#include "scene/csv_reader.h"

namespace octosph::scene {

/// Whether a column is that of a remark or a row number, which cannot be meant as data.
bool is_bookkeeping(std::size_t index, std::string_view label);

bool starts_like_a_number(std::string_view cell);

/// The columns that are read from a table, under their plain names and in a scene's units.
class Columns {
 public:
  /// `table` must outlive the columns. Faults are its own, with its current line.
  explicit Columns(CsvReader& table) : table_(&table) {}

  /// Fails if the unit is unknown, or if another column has the same meaning.
  void add(std::size_t index, const ColumnMeaning& meaning);

  [[nodiscard]] bool has_any(std::span<const std::string_view> names) const;

  /// Fails if there are only some of the columns of `quantity`.
  void require_all_or_none(std::span<const std::string_view> names, std::string_view quantity) const;

  /// Fails if only the last column of a vector has a unit, as in `x y z (mm)`, where it may be meant for them all.
  void require_clear_units() const;

  /// Fails if `comment` may give a unit to a column that has none, since only the header's units are applied.
  void refuse_units_in(std::string_view comment) const;

  /// The same for the titles that have one of these words in lower case. Any other title may say anything.
  void refuse_units_in_titles(std::initializer_list<std::string_view> words) const;

  /// Moves the table to its next row, and checks the comments on the way.
  bool next_row();

  /// From the current row, or 0 if there is no such column.
  double number(std::string_view name);
  Vec3 vector(std::span<const std::string_view, 3> names);

 private:
  struct Source {
    std::size_t index = 0;
    double per_unit = 1;
    std::size_t unit_start = 0;
  };

  CsvReader* table_;
  std::map<std::string_view, Source> sources_;
};

}  // namespace octosph::scene
