// Parts of a scene as its file writes them.
#pragma once

#include <nlohmann/json.hpp>

#include "octosph/scene.h"

namespace octosph {

nlohmann::ordered_json encode(Vec3 vector);
nlohmann::ordered_json encode(const Box& box);
nlohmann::ordered_json encode(const Emitter& emitter);
nlohmann::ordered_json encode(const Camera& camera);

}  // namespace octosph
