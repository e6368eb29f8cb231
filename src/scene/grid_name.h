#pragma once

#include <algorithm>
#include <cctype>
#include <string_view>

namespace octosph::scene {

constexpr std::size_t LONGEST_GRID_NAME = 64;

/// The name of a grid or a map is that of a folder, and stands in XML as it is.
inline bool is_grid_name(std::string_view name) {
  const auto is_plain = [](unsigned char letter) {
    return letter < 128 && (std::isalnum(letter) != 0 || letter == '_' || letter == '-');
  };
  return name.size() <= LONGEST_GRID_NAME && std::ranges::all_of(name, is_plain);
}

}  // namespace octosph::scene
