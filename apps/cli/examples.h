#pragma once

#include <map>
#include <string_view>

namespace octosph::cli {

/// The text of each examples/NAME.json, by NAME.
std::map<std::string_view, std::string_view> examples();

}  // namespace octosph::cli
