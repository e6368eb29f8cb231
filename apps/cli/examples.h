#pragma once

#include <map>
#include <string_view>

namespace octosph::cli {

/// The text of each examples/NAME.json, and of the files NAME.* that it reads, by the names of those files.
std::map<std::string_view, std::string_view> examples();

}  // namespace octosph::cli
