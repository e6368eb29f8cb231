#pragma once

#include "scene/binding.h"

namespace octosph::scene {

/// Its paths are read and written as they stand, whatever the scene's folder.
Binding bind_scene(Scene& scene);

void box_keys(Keys& keys, Box& box);

// Parts of a scene as its file writes them.
Json encode(Box box);
Json encode(Emitter emitter);
Json encode(Camera camera);

}  // namespace octosph::scene
