// A planar flow is drawn as a slab of liquid between two panes that are not seen.
#pragma once

#include "octosph/frame.h"
#include "render/stage_set.h"

namespace octosph::rendering {

/// The slab's thickness in spacings. The solids' prisms stand out of it.
constexpr int DRAWN_LAYERS = 6;

/// A planar scene is `extruded`, with the slab as its period in z. Any other stays as it is.
Scene as_drawn(Scene scene);

/// With a copy of each particle in every layer of the slab. It has only the fields that the water style reads.
Frame in_layers(const Frame& frame, double spacing);

/// A wall of no thickness would not show from the front. This gives each a stripe there, and ground a face below it.
/// `shown` is what the picture shows.
void show_sheets_from_front(const Scene& scene, const Box& shown, StageSet& set);

}  // namespace octosph::rendering
