// What a picture should show, judged from the first frame alone, and a camera that shows it.
#pragma once

#include <vector>

#include "geometry/triangle_mesh.h"
#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph {

struct Subject {
  Box liquid;
  Box whole;  ///< The liquid, the solids near it, and room for it to move where no solid holds it.
};

Subject find_subject(const Scene& scene, const std::vector<TriangleMesh>& solid_surfaces, const Frame& first);

/// A three-quarter view from above in which `box` fills the picture, but for `legend_width` pixels on the right.
Camera frame_box(const Box& box, int width, int height, int legend_width);

}  // namespace octosph
