#pragma once

#include <filesystem>
#include <memory>

#include "viewer/reel.h"

namespace octosph::viewer {

/// The run in `folder`. Throws InputError.
std::shared_ptr<Reel> replay(const std::filesystem::path& folder);

}  // namespace octosph::viewer
