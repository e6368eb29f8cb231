#include "scene/column_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <span>
#include <vector>

#include "core/text.h"

namespace octosph::scene {
namespace {

using Words = std::span<const std::string_view>;

constexpr std::size_t NOWHERE = std::string_view::npos;
constexpr std::size_t LONGEST_LABEL = 80;
constexpr std::size_t LONGEST_COMMENT = 4096;

bool is_among(std::string_view word, Words words) { return std::ranges::find(words, word) != words.end(); }

std::string without(std::string_view text, std::string_view letters) {
  std::string rest(text);
  std::erase_if(rest, [&](char letter) { return letters.find(letter) != NOWHERE; });
  return rest;
}

struct Unit {
  double per_unit;
  std::string_view spellings;  ///< Separated by spaces. Signs come in UTF-8 and in Latin-1.
};

constexpr double RADIANS = std::numbers::pi / 180;
constexpr auto TIME_UNITS = std::to_array<Unit>({{1, "s sec secs second seconds"},
                                                 {1e3, "ms msec millisecond milliseconds"},
                                                 {1e6, "us \xC2\xB5s \xCE\xBCs \xB5s"},
                                                 {1.0 / 60, "min minutes"},
                                                 {1.0 / 3600, "h hr hours"}});
constexpr auto LENGTH_UNITS = std::to_array<Unit>({{1, "m meter meters metre metres"},
                                                   {1e2, "cm centimeters centimetres"},
                                                   {1e3, "mm millimeters millimetres"},
                                                   {1e6, "um \xC2\xB5m \xCE\xBCm \xB5m"},
                                                   {1e-3, "km"},
                                                   {1 / 0.0254, "in inch inches"},
                                                   {1 / 0.3048, "ft feet"}});
constexpr auto ANGLE_UNITS = std::to_array<Unit>(
    {{1, "deg degree degrees \xC2\xB0 \xB0"}, {RADIANS, "rad radian radians"}, {1e3 * RADIANS, "mrad"}});
constexpr double STANDARD_GRAVITY = 9.80665;
constexpr auto ACCELERATION_UNITS = std::to_array<Unit>({{1, "m/s2"},
                                                         {1 / STANDARD_GRAVITY, "g g's"},
                                                         {1e2 / STANDARD_GRAVITY, "%g"},
                                                         {1e3 / STANDARD_GRAVITY, "mg"},
                                                         {1e2, "gal gals"}});
constexpr auto NO_UNITS = std::to_array<Unit>({{1, "- 1"}});

std::optional<double> per_unit_among(std::span<const Unit> units, std::string_view text) {
  for (Unit unit : units) {
    while (!unit.spellings.empty()) {
      if (take_word(unit.spellings) == text) return unit.per_unit;
    }
  }
  return std::nullopt;
}

/// Of `m/s`, `m_s`, `m per s`, `mps` or `m s^-1`, with any length and time.
std::optional<double> per_unit_of_speed(std::string_view text) {
  const std::string unit = without(text, " .*^");
  if (unit == "mph") return std::nullopt;  // Miles, not meters.
  for (const std::string_view per_second : {"s-1", "s\xE2\x81\xBB\xC2\xB9"}) {
    if (!unit.ends_with(per_second)) continue;
    return per_unit_among(LENGTH_UNITS, unit.substr(0, unit.size() - per_second.size()));
  }
  for (const std::string_view per : {"/", "_per_", "_", "per", "p"}) {
    const std::size_t at = unit.find(per);
    if (at == NOWHERE) continue;
    const auto distance = per_unit_among(LENGTH_UNITS, unit.substr(0, at));
    const auto time = per_unit_among(TIME_UNITS, unit.substr(at + per.size()));
    return distance && time ? std::optional(*distance / *time) : std::nullopt;
  }
  return std::nullopt;
}

/// Of `g` or `gal`, or of `m/s2`, `m/s^2`, `m/s/s`, `mps2` or `m s^-2`, with any length.
std::optional<double> per_unit_of_acceleration(std::string_view text) {
  if (const auto named = per_unit_among(ACCELERATION_UNITS, text)) return named;
  const std::string unit = without(text, " .*^");
  for (const std::string_view squared : {"-2", "\xE2\x81\xBB\xC2\xB2", "2", "\xC2\xB2", "\xB2", "/s", "/sec"}) {
    if (!unit.ends_with(squared)) continue;
    const std::string speed = unit.substr(0, unit.size() - squared.size());
    if (!speed.ends_with('s') && !speed.ends_with("sec")) continue;
    const bool is_power = squared.starts_with('-') || squared.starts_with("\xE2");
    return speed.ends_with("/ms") ? std::nullopt : per_unit_of_speed(is_power ? speed + "-1" : speed);
  }
  return std::nullopt;
}

std::span<const Unit> units_of(std::string_view name) {
  if (is_among(name, ACCELERATION_COLUMNS)) return ACCELERATION_UNITS;
  if (is_among(name, TIME_COLUMN)) return TIME_UNITS;
  if (is_among(name, ANGLE_COLUMNS)) return ANGLE_UNITS;
  if (is_among(name, QUATERNION_COLUMNS)) return NO_UNITS;
  return LENGTH_UNITS;
}

std::optional<double> per_unit_of(std::string_view name, std::string_view unit) {
  if (is_among(name, ACCELERATION_COLUMNS)) return per_unit_of_acceleration(unit);
  return is_among(name, VELOCITY_COLUMNS) ? per_unit_of_speed(unit) : per_unit_among(units_of(name), unit);
}

constexpr auto POSITION_WORDS = std::to_array<std::string_view>(
    {"pos", "position", "positions", "point", "points", "coord", "coords", "coordinate", "coordinates"});
constexpr auto VELOCITY_WORDS = std::to_array<std::string_view>({"u", "v", "vel", "velocity", "velocities"});
constexpr auto ANGLE_WORDS = std::to_array<std::string_view>({"rot", "rotate", "rotation"});
constexpr auto QUATERNION_WORDS = std::to_array<std::string_view>({"q", "quat", "quaternion", "orientation"});
constexpr std::string_view NAME_JOINTS = " _.:-[]()";

/// The column for one axis of the quantity that `word` stands for, or nothing.
std::string_view component_of(std::string_view word, char axis, bool is_set_off) {
  const auto along = [axis](Words names, std::string_view axes) {
    const std::size_t index = axes.find(axis);
    return index == NOWHERE ? std::string_view() : names[index % names.size()];
  };
  // `V0` may be a volume. Angles and quaternions have no one order, so their parts are never known by number.
  if (is_among(word, VELOCITY_WORDS)) {
    return along(VELOCITY_COLUMNS, word.size() > 1 ? "xyz012ijkuvw" : is_set_off ? "xyz012" : "xyz");
  }
  if (is_among(word, POSITION_WORDS)) return along(POSITION_COLUMNS, "xyz012ijk");
  if (word.empty()) return along(POSITION_COLUMNS, "xyz");
  if (is_among(word, ANGLE_WORDS) || (word == "r" && !is_set_off)) return along(ANGLE_COLUMNS, "xyz");
  if (is_among(word, QUATERNION_WORDS)) return along(QUATERNION_COLUMNS, "wxyz");
  return {};
}

/// Of a name in lower case, with no unit.
std::optional<ColumnMeaning> component_meaning(std::string_view text) {
  if (text.empty() || text[0] < 'a' || text[0] > 'z') return std::nullopt;
  const std::string name = without(text, NAME_JOINTS);
  if (name == "time" || name == "t") return ColumnMeaning{TIME_COLUMN[0]};
  if (const std::size_t axis = std::string_view("uvw").find(name); name.size() == 1 && axis != NOWHERE) {
    return ColumnMeaning{.name = VELOCITY_COLUMNS[axis], .is_letter = true};
  }
  const bool is_set_off = name.size() < text.size();
  std::string_view column = component_of(name.substr(0, name.size() - 1), name.back(), is_set_off);
  if (column.empty() && name.size() > 2) column = component_of(name.substr(1), name[0], is_set_off);
  return column.empty() ? std::nullopt : std::optional(ColumnMeaning{column});
}

std::optional<ColumnMeaning> whole_velocity_meaning(std::string_view text) {
  return is_among(text, VELOCITY_WORDS) ? std::optional(ColumnMeaning{VELOCITY_COLUMNS[0]}) : std::nullopt;
}

/// Of a name in lower case, with no unit. An axis alone counts too.
std::optional<ColumnMeaning> acceleration_component(std::string_view text) {
  constexpr auto WORDS = std::to_array<std::string_view>(
      {"", "a", "acc", "accel", "acceleration", "linacc", "linearacc", "linearaccel", "linearacceleration"});
  const std::string name = without(text, NAME_JOINTS);
  for (std::size_t axis = 0; axis < ACCELERATION_COLUMNS.size(); ++axis) {
    const char letter = "xyz"[axis];
    if ((name.ends_with(letter) && is_among(name.substr(0, name.size() - 1), WORDS)) ||
        (name.starts_with(letter) && is_among(name.substr(1), WORDS))) {
      return ColumnMeaning{ACCELERATION_COLUMNS[axis]};
    }
  }
  return std::nullopt;
}

/// What is between the brackets, if `text` is one pair of them.
std::optional<std::string_view> bracketed(std::string_view text) {
  if (text.find_first_of("([{") != 0 || text.find_first_of(")]}") != text.size() - 1) return std::nullopt;
  return trimmed(text.substr(1, text.size() - 2));
}

/// Splits a label into the longest name that `meaning_of` knows, and a unit.
std::optional<ColumnMeaning> meaning_with_unit(std::string_view written, const auto& meaning_of) {
  if (written.size() > LONGEST_LABEL) return std::nullopt;
  const std::string lower = lower_case(std::string(written));
  const std::string_view label = lower;
  if (const auto meaning = meaning_of(label)) return meaning;
  for (std::size_t end = label.size(); end-- > 1;) {
    if (std::string_view(" ([{/_").find(label[end]) == NOWHERE) continue;
    const std::string_view name = trimmed(label.substr(0, end));
    std::optional<ColumnMeaning> meaning = meaning_of(name);
    if (!meaning) continue;
    meaning->unit_start = name.size();
    const std::optional<std::string_view> in_brackets = bracketed(label.substr(end));
    std::string_view unit = in_brackets.value_or(trimmed(label.substr(end + 1)));
    if (unit.starts_with("in ") && !per_unit_of(meaning->name, unit)) unit.remove_prefix(3);
    meaning->per_unit = per_unit_of(meaning->name, unit);
    if (meaning->per_unit || in_brackets) return meaning;
  }
  return std::nullopt;
}

/// In lower case. `UMean_1` and `uMean1` both have the words `u`, `mean` and `1`.
std::vector<std::string> words_of_label(std::string_view label) {
  const auto is_in = [&](std::size_t at, char first, char last) {
    return at < label.size() && label[at] >= first && label[at] <= last;
  };
  const auto is_upper = [&](std::size_t at) { return is_in(at, 'A', 'Z'); };
  const auto is_lower = [&](std::size_t at) { return is_in(at, 'a', 'z'); };
  const auto is_digit = [&](std::size_t at) { return is_in(at, '0', '9'); };
  std::vector<std::string> words;
  for (std::size_t at = 0; at < label.size(); ++at) {
    if (!is_upper(at) && !is_lower(at) && !is_digit(at)) continue;
    const bool goes_on = is_digit(at)   ? is_digit(at - 1)
                         : is_lower(at) ? is_lower(at - 1) || is_upper(at - 1)
                                        : is_upper(at - 1) && !is_lower(at + 1);
    if (!goes_on) words.emplace_back();
    words.back() += lower_case({label[at]});
  }
  return words;
}

/// Such as `linvel`, `qvel` or `fluidvelocity`.
bool ends_like_velocity(std::string_view word) {
  constexpr auto OTHERS = std::to_array<std::string_view>(
      {"level", "travel", "gravel", "bevel", "swivel", "angvel", "rotvel", "angularvel", "angularvelocity"});
  return (word.ends_with("vel") || word.ends_with("velocity")) &&
         std::ranges::none_of(OTHERS, [&](std::string_view other) { return word.ends_with(other); });
}

/// Such as `dx/dt`, or an x with a dot above it.
bool is_rate_of_position(std::string_view label) {
  constexpr auto RATES =
      std::to_array<std::string_view>({"dxdt", "dydt", "dzdt", "dposdt", "\xE1\xBA\x8B", "x\xCC\x87"});
  const std::string joined = without(lower_case(std::string(label)), " _/.()");
  return std::ranges::any_of(RATES, [&](std::string_view rate) { return joined.find(rate) != NOWHERE; });
}

/// The words of a comment in lower case. An opening bracket counts as the word "in".
std::vector<std::string> words_of_comment(std::string_view comment) {
  std::string spaced;
  for (const char letter : lower_case(std::string(comment))) {
    const auto is_one_of = [letter](std::string_view letters) { return letters.find(letter) != NOWHERE; };
    spaced += is_one_of("([{") ? " in " : is_one_of(")]},;") ? " , " : is_one_of("#%:=\"'") ? " " : std::string{letter};
  }
  std::vector<std::string> words;
  for (std::string_view rest = spaced, word; !(word = take_word(rest)).empty();) {
    words.emplace_back(word.substr(0, word.size() - (word.ends_with('.') ? 1 : 0)));
  }
  return words;
}

}  // namespace

std::optional<ColumnMeaning> column_meaning(std::string_view label) {
  return meaning_with_unit(label, component_meaning);
}

std::string_view column_name(std::string_view label) { return column_meaning(label).value_or(ColumnMeaning{}).name; }

std::optional<ColumnMeaning> velocity_meaning(std::string_view label) {
  return meaning_with_unit(label, whole_velocity_meaning);
}

std::optional<ColumnMeaning> acceleration_meaning(std::string_view label) {
  const std::optional<ColumnMeaning> meaning = meaning_with_unit(label, acceleration_component);
  // An axis alone is a position, unless it has the unit of an acceleration.
  const bool may_be_position = is_among(column_name(label), POSITION_COLUMNS);
  if (meaning && may_be_position && (meaning->unit_start == 0 || !meaning->per_unit)) return std::nullopt;
  return meaning;
}

ColumnMeaning meaning_as(std::string_view name, std::string_view label) {
  const auto before_unit = [&](std::string_view text) {
    return text.size() < label.size() ? std::optional(ColumnMeaning{name}) : std::nullopt;
  };
  return meaning_with_unit(label, before_unit).value_or(ColumnMeaning{name});
}

bool resembles_velocity_component(std::string_view label) {
  if (label.size() > LONGEST_LABEL) return false;
  const std::vector<std::string> words = words_of_label(label);
  const auto has = [&](const auto& is_it) { return std::ranges::any_of(words, is_it); };
  const auto is_one_of = [](std::string_view word, std::string_view letters) {
    return word.size() == 1 && letters.find(word) != NOWHERE;
  };
  if (has([](const std::string& word) { return word == "angular" || word == "ang"; })) return false;
  const auto is_component = [](const std::string& word) {
    return word == "xdot" || word == "xv" ||
           (word.ends_with('x') && ends_like_velocity(word.substr(0, word.size() - 1))) ||
           (word.starts_with('x') && ends_like_velocity(word)) ||
           (word.size() > 1 && is_among(column_name(word), VELOCITY_COLUMNS));
  };
  if (has(is_component) || is_rate_of_position(label)) return true;
  // Every numbering of three has a 1, while a 0 alone often means "initial".
  const bool has_axis = has([&](const std::string& word) { return is_one_of(word, "xyz1"); });
  const auto is_velocity = [&](const std::string& word) {
    return is_one_of(word, "uv") || word.starts_with("vel") || ends_like_velocity(word) || word == "speed" ||
           word == "dot";
  };
  return has_axis && (has(is_velocity) || has_speed_unit(label));
}

bool has_speed_unit(std::string_view label) {
  if (label.size() > LONGEST_LABEL) return false;
  const std::string lower = lower_case(std::string(label));
  for (std::size_t at = 0; (at = lower.find_first_of(" ([{/_", at)) != NOWHERE; ++at) {
    if (per_unit_of_speed(without(lower.substr(at + 1), "([{}])"))) return true;
  }
  return false;
}

bool states_other_unit(std::string_view comment, std::string_view name) {
  constexpr auto UNIT_WORDS = std::to_array<std::string_view>({"unit", "units"});
  constexpr auto COMMON_WORDS = std::to_array<std::string_view>({"in", "us", "min", "h"});
  const std::vector<std::string> words = words_of_comment(comment.substr(0, LONGEST_COMMENT));
  const bool is_about_units = std::ranges::find_first_of(words, UNIT_WORDS) != words.end();
  bool has_known_unit = false;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const std::string_view before = at > 0 ? words[at - 1] : std::string_view();
    const bool ends_phrase = at + 1 == words.size() || words[at + 1] == ",";
    if (is_among(word, COMMON_WORDS) && !(ends_phrase && (before == "in" || is_among(before, UNIT_WORDS)))) continue;
    if (number_in(word) || (number_in(before) && !is_about_units)) continue;  // A measure, as in "spacing 5 mm".
    const std::optional<ColumnMeaning> label = column_meaning(word);
    if (label && label->name == name && label->per_unit != 1) return true;
    // A velocity is most likely in the lengths' unit too.
    if (per_unit_of(name, word).value_or(per_unit_among(units_of(name), word).value_or(1)) != 1) return true;
    has_known_unit = has_known_unit || word == "si" || per_unit_of_speed(word) || per_unit_among(TIME_UNITS, word) ||
                     per_unit_among(LENGTH_UNITS, word) || per_unit_among(ANGLE_UNITS, word) || per_unit_of(name, word);
  }
  return is_about_units && !has_known_unit;
}

std::string unknown_unit(std::string_view label, const ColumnMeaning& meaning) {
  std::string known;
  for (Unit unit : units_of(meaning.name)) known.append(known.empty() ? "" : ", ").append(take_word(unit.spellings));
  return fmt::format("the unit of {} is unknown; choose from {}{}", excerpt(label), known,
                     is_among(meaning.name, VELOCITY_COLUMNS) ? ", over a time, as in m/s" : "");
}

}  // namespace octosph::scene
