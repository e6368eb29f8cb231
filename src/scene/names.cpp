#include "scene/names.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace octosph {
namespace {

constexpr std::size_t LONGEST_COMPARED = 64;
constexpr std::size_t MOST_LISTED = 16;

/// Levenshtein's distance, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char letter) { return std::tolower(static_cast<unsigned char>(letter)); };
  b = b.substr(0, LONGEST_COMPARED);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a.substr(0, LONGEST_COMPARED)) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j]) ? 0 : 1);
      diagonal = std::exchange(row[j + 1], std::min({replaced, row[j] + 1, row[j + 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string suggestion(std::string_view word, std::span<const std::string_view> known) {
  if (known.empty()) return "";
  const auto distance = [&](std::string_view other) { return edit_distance(word, other); };
  const std::string_view nearest = *std::ranges::min_element(known, {}, distance);
  const bool is_near = 2 * distance(nearest) <= std::max(word.size(), nearest.size());
  if (is_near || known.size() > MOST_LISTED) return fmt::format("; did you mean \"{}\"?", nearest);
  return fmt::format("; choose from \"{}\"", fmt::join(known, "\", \""));
}

}  // namespace octosph
