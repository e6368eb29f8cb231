// The parallel VTK files that a run on several ranks wrote. Errors are InputError; the caller names the file.
#pragma once

#include <filesystem>
#include <string>

#include "octosph/frame.h"

namespace octosph::formats {

bool is_pvtu(const std::filesystem::path& file);

/// The particles of all its pieces, as `read_vtu_frame` gives them.
Frame read_pvtu_frame(const std::filesystem::path& file);

/// The bytes of one VTU file with those particles.
std::string pvtu_as_vtu(const std::filesystem::path& file);

}  // namespace octosph::formats
