#include "scene/json_places.h"

#include <algorithm>

#include "scene/text.h"

namespace octosph {
namespace {

std::string_view after_blanks_and_comments(std::string_view text) {
  for (text = trimmed(text); text.starts_with("//") || text.starts_with("/*"); text = trimmed(text)) {
    const bool is_block = text[1] == '*';
    const std::size_t end = is_block ? text.find("*/", 2) : text.find_first_of("\r\n");
    if (end == std::string_view::npos) return {};
    text.remove_prefix(end + (is_block ? 2 : 1));
  }
  return text;
}

}  // namespace

std::size_t line_at(std::string_view text, std::size_t position) {
  return 1 + std::ranges::count(text.substr(0, position), '\n');
}

std::optional<std::size_t> trailing_comma(std::string_view text, std::size_t value_end) {
  const std::string_view comma = after_blanks_and_comments(text.substr(value_end));
  if (!comma.starts_with(',')) return std::nullopt;
  const std::string_view next = after_blanks_and_comments(comma.substr(1));
  if (!next.starts_with('}') && !next.starts_with(']')) return std::nullopt;
  return comma.data() - text.data();
}

}  // namespace octosph
