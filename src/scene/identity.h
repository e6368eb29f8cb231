// Whether a checkpoint belongs to a scene.
#pragma once

#include <string>
#include <string_view>

#include "octosph/scene.h"

namespace octosph {

/// The scene's JSON, with a digest in the place of each file and list of points. So it does not depend on where they
/// lie.
std::string identity_of(const Scene& scene);

enum class Compared { motion, motion_and_output };

/// Of two identities, or two scenes as `to_json` gives them. Throws InputError, naming what differs and matters.
void check_same_scene(std::string_view earlier, std::string_view now, Compared compared);

}  // namespace octosph
