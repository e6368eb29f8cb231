// A planar flow is drawn as a slab of liquid between two panes that are not seen.
#pragma once

#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph::rendering {

/// The slab's thickness in spacings. The solids' prisms stand out of it.
constexpr int DRAWN_LAYERS = 6;

/// A planar scene is `extruded`, with the slab as its period in z. Any other stays as it is.
Scene as_drawn(Scene scene);

/// With a copy of each particle in every layer of the slab. It has only the fields that the water style reads.
Frame in_layers(const Frame& frame, double spacing);

}  // namespace octosph::rendering
