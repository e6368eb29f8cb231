#pragma once

#include "octosph/scene.h"

namespace octosph {

/// No more of it than it takes to refuse one that is too large. Throws InputError.
std::string read_scene_file(const std::filesystem::path& file);

/// As `Scene::parse`, but the scene may also be SPlisHSPlasH's.
Scene parse_any_scene(std::string_view text, const std::filesystem::path& source,
                      const std::vector<std::string>& overrides);

}  // namespace octosph
