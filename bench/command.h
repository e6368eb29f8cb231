#pragma once

#include <string>

namespace octosph {

/// What a shell command prints. If it fails, the error holds that.
std::string output_of(const std::string& command);

/// One word for the shell.
std::string quoted_word(const std::string& text);

}  // namespace octosph
