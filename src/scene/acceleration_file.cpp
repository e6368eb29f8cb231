#include "scene/acceleration_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/input_file.h"
#include "core/text.h"
#include "scene/columns.h"
#include "scene/keyframe_rules.h"
#include "scene/limits.h"
#include "scene/names.h"

namespace octosph::scene {
namespace {

using ChosenColumns = std::array<std::string, 3>;

std::span<const std::string_view> usual_acceleration_names(std::size_t columns) {
  static constexpr auto NAMES = std::to_array<std::string_view>({"time", "ax", "ay", "az"});
  return std::span(NAMES).first(std::clamp<std::size_t>(columns, 2, NAMES.size()));
}

class AccelerationTable {
 public:
  AccelerationTable(std::string_view text, const ChosenColumns& chosen)
      : table_(text, CsvHeader{TIME_COLUMN, column_name, usual_acceleration_names}) {
    const std::size_t time = table_.column(TIME_COLUMN[0]);
    columns_.add(time, column_meaning(table_.labels()[time]).value_or(ColumnMeaning{}));
    if (chosen == ChosenColumns{}) {
      add_usual_columns();
    } else {
      for (std::size_t axis = 0; axis < chosen.size(); ++axis) add_chosen_column(axis, chosen[axis]);
    }
    columns_.require_clear_units();
    columns_.refuse_units_in_titles({"unit", "acc"});
  }

  std::vector<AccelerationAt> samples() {
    table_.limit_rows(MAX_MOTION_ROWS, fmt::format("past the limit of {} rows", MAX_MOTION_ROWS));
    std::vector<AccelerationAt> samples;
    while (columns_.next_row()) {
      refuse_unknown_numbers();
      const AccelerationAt sample{columns_.number(TIME_COLUMN[0]), columns_.vector(ACCELERATION_COLUMNS)};
      if (!samples.empty()) {
        if (is_same_sample(samples.back(), sample)) continue;
        if (const auto problem = problem_with_order(sample.time, samples.back().time)) table_.fail("time " + *problem);
      }
      samples.push_back(sample);
    }
    if (samples.empty()) throw InputError("has a header but no rows");
    if (!columns_.has_any(ACCELERATION_COLUMNS)) {
      throw InputError(R"(has times but no acceleration: name its columns ax, ay or az, or choose them in "columns")");
    }
    return samples;
  }

 private:
  // Records often have the velocity and the displacement too.
  void add_usual_columns() {
    for (std::size_t index = 0; index < table_.labels().size(); ++index) {
      const std::string_view label = table_.labels()[index];
      if (const std::optional<ColumnMeaning> meaning = acceleration_meaning(label)) {
        columns_.add(index, *meaning);
      } else if (!is_translation_or_time(label) && !is_bookkeeping(index, label)) {
        unknown_.push_back(index);
      }
    }
  }

  static bool is_translation_or_time(std::string_view label) {
    const std::string_view name = column_name(label);
    return name == TIME_COLUMN[0] ||
           std::ranges::count(POSITION_COLUMNS, name) + std::ranges::count(VELOCITY_COLUMNS, name) > 0;
  }

  void add_chosen_column(std::size_t axis, const std::string& chosen) {
    if (chosen.empty()) return;
    const std::vector<std::string_view>& labels = table_.labels();
    const std::string wanted = lower_case(chosen);
    for (std::size_t index = 0; index < labels.size(); ++index) {
      const std::string label = lower_case(std::string(labels[index]));
      const ColumnMeaning meaning = meaning_as(ACCELERATION_COLUMNS[axis], label);
      if (label == wanted || label.substr(0, meaning.unit_start) == wanted) columns_.add(index, meaning);
    }
    if (columns_.has_any(std::span(ACCELERATION_COLUMNS).subspan(axis, 1))) return;
    table_.fail(fmt::format("the header has no column {} for acceleration.columns.{}; it has {}", excerpt(chosen),
                            AXIS_NAMES[axis], printable(fmt::format("{}", fmt::join(labels, ", ")), 200)));
  }

  // They may be meant to act, as those under `NS` or `AngularAccZ` are.
  void refuse_unknown_numbers() {
    for (const std::size_t index : unknown_) {
      if (!starts_like_a_number(table_.cell(index)) || table_.number(index) == 0) continue;
      table_.fail(fmt::format(
          R"(column {} holds a number, but its name {} is not that of a linear acceleration along x, y or z; )"
          R"(name the columns ax, ay and az, or choose them, as in "columns": {{"x": "NS"}})",
          index + 1, excerpt(table_.labels()[index])));
    }
  }

  CsvReader table_;
  Columns columns_{table_};
  std::vector<std::size_t> unknown_;
};

}  // namespace

std::vector<AccelerationAt> read_acceleration_table(std::string_view text, const ChosenColumns& columns) {
  return AccelerationTable(text, columns).samples();
}

std::vector<AccelerationAt> read_acceleration_file(const std::filesystem::path& file, const ChosenColumns& columns) {
  return concerning(file, [&] { return read_acceleration_table(read_input_file(file, MAX_MOTION_BYTES), columns); });
}

}  // namespace octosph::scene
