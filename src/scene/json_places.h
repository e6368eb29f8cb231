// Finds places in a JSON text, for messages.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace octosph {

/// From 1.
std::size_t line_at(std::string_view text, std::size_t position);

/// Where the comma is, if the value that ends at `value_end` is followed by one and then by a closing bracket.
std::optional<std::size_t> trailing_comma(std::string_view text, std::size_t value_end);

}  // namespace octosph
