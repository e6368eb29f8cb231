// A planar scene as the set-up and the pictures take it: in three dimensions, with nothing that varies along z.
#pragma once

#include <optional>
#include <string>

#include "octosph/scene.h"

namespace octosph::fill {

/// Every shape becomes a prism along z, and z a period as long as those prisms, so that their ends are no walls. Points
/// and vectors lose their z, and free bodies are locked into the plane. A mesh keeps its file, of which `SceneShapes`
/// takes the section. A scene in three dimensions stays as it is, and so does the result. Throws InputError.
Scene extruded(Scene scene);

/// The same for one shape of a planar scene. `key` is that of its owner.
Shape extruded(const Shape& shape, const Scene& scene, const std::string& key);

/// The axis of a shape's own that is turned onto z, if there is one.
std::optional<int> axis_along_z(const Shape& shape);

}  // namespace octosph::fill
