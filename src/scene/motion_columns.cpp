#include "scene/motion_columns.h"

#include <algorithm>
#include <numbers>
#include <span>

#include "scene/text.h"

namespace octosph {
namespace {

struct Unit {
  std::string_view name;
  double per_unit = 1;
};

constexpr double RADIANS = std::numbers::pi / 180;
constexpr auto TIME_UNITS = std::to_array<Unit>({{"s"}, {"sec"}, {"seconds"}, {"ms", 1000}, {"min", 1.0 / 60}});
constexpr auto LENGTH_UNITS = std::to_array<Unit>({{"m"}, {"metres"}, {"meters"}, {"cm", 100}, {"mm", 1000}});
// The degree sign comes in UTF-8 and in Latin-1.
constexpr auto ANGLE_UNITS =
    std::to_array<Unit>({{"deg"}, {"degrees"}, {"\xC2\xB0"}, {"\xB0"}, {"rad", RADIANS}, {"radians", RADIANS}});
constexpr auto NO_UNITS = std::to_array<Unit>({{"-"}, {"1"}});

std::span<const Unit> units_of(std::string_view name) {
  if (name == "time") return TIME_UNITS;
  if (name.starts_with('r')) return ANGLE_UNITS;
  if (name.starts_with('q')) return NO_UNITS;
  return LENGTH_UNITS;
}

std::string_view without_delimiters(std::string_view unit) {
  unit = trimmed(unit);
  if ((unit.starts_with('(') && unit.ends_with(')')) || (unit.starts_with('[') && unit.ends_with(']'))) {
    return trimmed(unit.substr(1, unit.size() - 2));
  }
  return unit.starts_with('/') || unit.starts_with('_') ? trimmed(unit.substr(1)) : unit;
}

}  // namespace

std::optional<MotionColumn> motion_column(std::string_view label) {
  const std::string_view word = label.substr(0, label.find_first_of(" ([/_"));
  const auto name = std::ranges::find(MOTION_COLUMN_NAMES, word);
  if (name == MOTION_COLUMN_NAMES.end()) return std::nullopt;
  if (word.size() == label.size()) return MotionColumn{*name};
  for (const Unit& unit : units_of(word)) {
    if (unit.name == without_delimiters(label.substr(word.size()))) return MotionColumn{*name, unit.per_unit};
  }
  return std::nullopt;
}

bool is_bookkeeping(std::string_view label) {
  constexpr auto LABELS = std::to_array<std::string_view>({"#", "comment", "comments", "date", "description", "frame",
                                                           "id", "index", "label", "no", "no.", "note", "notes", "nr",
                                                           "remark", "remarks", "row", "sample", "step"});
  return std::ranges::count(LABELS, label) > 0;
}

}  // namespace octosph
