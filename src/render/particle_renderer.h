// The `particles` style: lit spheres among the solids, with a legend, shaded on the CPU.
#pragma once

#include <memory>
#include <vector>

#include "geometry/triangle_mesh.h"
#include "octosph/frame.h"
#include "octosph/scene.h"
#include "render/picture.h"

namespace octosph {

class ParticleRenderer {
 public:
  /// Fixes the camera and the colour range for the whole run. `solid_surfaces` has one mesh per solid of the scene.
  ParticleRenderer(const Scene& scene, const std::vector<TriangleMesh>& solid_surfaces, const Frame& first);

  [[nodiscard]] Picture draw(const Frame& frame) const;

 private:
  struct Stage;
  std::shared_ptr<const Stage> stage_;
};

}  // namespace octosph
