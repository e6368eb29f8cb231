#include "scene/motion_file.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>
#include <string>

#include "core/input_file.h"
#include "core/text.h"
#include "octosph/error.h"
#include "scene/columns.h"
#include "scene/keyframe_rules.h"
#include "scene/limits.h"

namespace octosph::scene {
namespace {

constexpr auto MOTION_COLUMN_NAMES =
    std::to_array<std::string_view>({"time", "x", "y", "z", "rx", "ry", "rz", "qw", "qx", "qy", "qz"});
constexpr auto MOVES = std::span(MOTION_COLUMN_NAMES).subspan<1>();

std::span<const std::string_view> usual_motion_names(std::size_t columns) {
  static constexpr auto WITH_QUATERNION =
      std::to_array<std::string_view>({"time", "x", "y", "z", "qw", "qx", "qy", "qz"});
  if (columns >= WITH_QUATERNION.size()) return WITH_QUATERNION;
  return std::span(MOTION_COLUMN_NAMES).first(std::max<std::size_t>(columns, 2));
}

class MotionTable {
 public:
  explicit MotionTable(std::string_view text) : table_(text, CsvHeader{TIME_COLUMN, column_name, usual_motion_names}) {
    for (std::size_t index = 0; index < table_.labels().size(); ++index) {
      const std::string_view label = table_.labels()[index];
      const std::optional<ColumnMeaning> meaning = column_meaning(label);
      if (meaning && std::ranges::count(MOTION_COLUMN_NAMES, meaning->name) > 0) {
        columns_.add(index, *meaning);
      } else if (!is_bookkeeping(index, label)) {
        unknown_.push_back(index);
      }
    }
    has_quaternion_ = columns_.has_any(QUATERNION_COLUMNS);
    if (has_quaternion_ && columns_.has_any(ANGLE_COLUMNS)) {
      table_.fail("the header may have rx, ry, rz or qw, qx, qy, qz, but not both");
    }
    columns_.require_all_or_none(QUATERNION_COLUMNS, "a quaternion");
    columns_.require_clear_units();
    columns_.refuse_units_in_titles({"units"});
  }

  std::vector<Keyframe> keyframes() {
    table_.limit_rows(MAX_MOTION_ROWS, fmt::format("past the limit of {} rows", MAX_MOTION_ROWS));
    std::vector<Keyframe> frames;
    while (columns_.next_row()) {
      refuse_unknown_numbers();
      const Keyframe frame = keyframe();
      if (!frames.empty()) {
        if (is_repeat(frames.back(), frame)) continue;
        if (const auto problem = problem_between(frames.back(), frame)) table_.fail("time " + *problem);
      }
      frames.push_back(frame);
    }
    if (frames.empty()) throw InputError("has a header but no rows");
    if (!columns_.has_any(MOVES)) {
      throw InputError(fmt::format("has times but no motion: the header needs any of {}", fmt::join(MOVES, ", ")));
    }
    return frames;
  }

 private:
  /// Numbers under any other name, such as `yaw` or `surge`, may be meant to move the solid.
  void refuse_unknown_numbers() const {
    for (const std::size_t index : unknown_) {
      if (index >= table_.cell_count()) return;
      if (!starts_like_a_number(table_.cell(index))) continue;
      const std::string_view label = table_.labels()[index];
      table_.fail(
          fmt::format("column {} holds a number, but {}; remove it, or name it one of {}, with no unit or one such as "
                      "(mm) or (rad)",
                      index + 1, label.empty() ? "has no name" : fmt::format("its name {} is unknown", excerpt(label)),
                      fmt::join(MOVES, ", ")));
    }
  }

  Keyframe keyframe() {
    Keyframe frame{columns_.number("time"), columns_.vector(POSITION_COLUMNS), columns_.vector(ANGLE_COLUMNS)};
    if (!has_quaternion_) return frame;
    const Quaternion turn{columns_.number("qw"), columns_.number("qx"), columns_.number("qy"), columns_.number("qz")};
    if (!is_turn(turn)) table_.fail("qw, qx, qy, qz must not all be zero; 1, 0, 0, 0 is no turn");
    frame.orientation = at_unit_length(turn);
    return frame;
  }

  CsvReader table_;
  Columns columns_{table_};
  bool has_quaternion_ = false;
  std::vector<std::size_t> unknown_;
};

}  // namespace

std::vector<Keyframe> read_motion_table(std::string_view text) { return MotionTable(text).keyframes(); }

std::vector<Keyframe> read_motion_file(const std::filesystem::path& file) {
  return concerning(file, [&] { return read_motion_table(read_input_file(file, MAX_MOTION_BYTES)); });
}

}  // namespace octosph::scene
