#include "scene/columns.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <vector>

#include "core/text.h"

namespace octosph::scene {
namespace {

constexpr std::size_t LONGEST_SHOWN_HEADER = 200;

}  // namespace

bool is_bookkeeping(std::size_t index, std::string_view label) {
  constexpr auto LABELS = std::to_array<std::string_view>({"#", "comment", "comments", "date", "description", "frame",
                                                           "id", "index", "label", "no", "no.", "note", "notes", "nr",
                                                           "remark", "remarks", "row", "sample", "step"});
  const bool is_row_number = index == 0 && label.empty();  // As pandas and R write it.
  return is_row_number || std::ranges::count(LABELS, lower_case(std::string(label))) > 0;
}

bool starts_like_a_number(std::string_view cell) {
  const std::size_t first = cell.find_first_not_of("+-.,");
  return first != std::string_view::npos && cell[first] >= '0' && cell[first] <= '9';
}

void Columns::add(std::size_t index, const ColumnMeaning& meaning) {
  const std::string_view label = table_->labels()[index];
  if (!meaning.per_unit) table_->fail(unknown_unit(label, meaning));
  const auto [source, is_new] = sources_.emplace(meaning.name, Source{index, *meaning.per_unit, meaning.unit_start});
  if (is_new) return;
  table_->fail(fmt::format("the header has 2 columns named \"{}\": {} and {}; remove or rename one", meaning.name,
                           excerpt(table_->labels()[source->second.index]), excerpt(label)));
}

bool Columns::has_any(std::span<const std::string_view> names) const {
  return std::ranges::any_of(names, [this](std::string_view name) { return sources_.contains(name); });
}

void Columns::require_all_or_none(std::span<const std::string_view> names, std::string_view quantity) const {
  const auto has = [this](std::string_view name) { return sources_.contains(name); };
  const auto present = std::ranges::find_if(names, has);
  const auto absent = std::ranges::find_if_not(names, has);
  if (present == names.end() || absent == names.end()) return;
  table_->fail(fmt::format("the header has no column \"{}\" to go with {}: {} needs all of {}", *absent,
                           excerpt(table_->labels()[sources_.at(*present).index]), quantity, fmt::join(names, ", ")));
}

void Columns::require_clear_units() const {
  const std::vector<std::string_view>& labels = table_->labels();
  for (const auto& names : {POSITION_COLUMNS, VELOCITY_COLUMNS, ACCELERATION_COLUMNS, ANGLE_COLUMNS}) {
    std::vector<Source> parts;
    for (const auto& [name, source] : sources_) {
      if (std::ranges::count(names, name) > 0) parts.push_back(source);
    }
    if (parts.size() < 2) continue;
    const Source last = std::ranges::max(parts, {}, &Source::index);
    std::erase_if(parts, [&](const Source& part) { return part.index == last.index; });
    if (last.per_unit == 1 || std::ranges::any_of(parts, &Source::unit_start)) continue;
    std::vector<std::string> mended(labels.begin(), labels.end());
    for (const Source& part : parts) mended[part.index] += labels[last.index].substr(last.unit_start);
    table_->fail(fmt::format(
        "the unit of {} could be meant for {} too; give each its own unit, as in \"{}\"", excerpt(labels[last.index]),
        excerpt(labels[parts[0].index]),
        printable(fmt::format("{}", fmt::join(mended, std::string{table_->separator()})), LONGEST_SHOWN_HEADER)));
  }
}

void Columns::refuse_units_in(std::string_view comment) const {
  for (const auto& [name, source] : sources_) {
    const bool lacks_unit = source.unit_start == 0 && std::ranges::count(QUATERNION_COLUMNS, name) == 0;
    if (!lacks_unit || !states_other_unit(comment, name)) continue;
    table_->fail(
        fmt::format("the comment {} may give a unit to the column {}, but only the header's units are applied; write "
                    "each after its column's name, as in \"x (mm)\", or remove the comment",
                    excerpt(comment), excerpt(table_->labels()[source.index])));
  }
}

void Columns::refuse_units_in_titles(std::initializer_list<std::string_view> words) const {
  for (std::string_view titles = table_->titles(); !titles.empty();) {
    const std::string_view title = titles.substr(0, titles.find_first_of("\r\n"));
    const std::string lower = lower_case(std::string(title));
    if (std::ranges::any_of(words, [&](std::string_view word) { return lower.find(word) != std::string::npos; }))
      refuse_units_in(title);
    titles.remove_prefix(std::min(title.size() + 1, titles.size()));
  }
}

bool Columns::next_row() {
  return table_->next_row([this](std::string_view comment) { refuse_units_in(comment); });
}

double Columns::number(std::string_view name) {
  const auto found = sources_.find(name);
  return found == sources_.end() ? 0 : table_->number(found->second.index, found->second.per_unit);
}

Vec3 Columns::vector(std::span<const std::string_view, 3> names) {
  return {number(names[0]), number(names[1]), number(names[2])};
}

}  // namespace octosph::scene
