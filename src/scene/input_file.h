#pragma once

#include <filesystem>
#include <string>

namespace octosph {

/// The bytes of a file that a scene names. Throws InputError with the cause alone; the caller names the file.
std::string read_input_file(const std::filesystem::path& file);

}  // namespace octosph
