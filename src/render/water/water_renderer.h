// The `water` style.
#pragma once

#include <memory>
#include <mutex>

#include "render/framing.h"
#include "render/water/ray_marcher.h"

namespace octosph::rendering {

class WaterRenderer {
 public:
  /// Rays are marched on `device`. `threads` prepare a frame for it.
  WaterRenderer(const Scene& scene, const StageSet& set, const Frame& first, const Subject& subject,
                std::unique_ptr<Device> device, int threads);

  /// Calls take turns.
  Picture draw(const Frame& frame, const Camera& camera, int width, int height);

 private:
  [[nodiscard]] water::Floor floor_for(const water::Scale& scale, int pixels) const;

  double spacing_;
  scene::Up up_;
  Box whole_;  ///< The subject, down to the floor.
  std::vector<float3> absorptions_;
  bool shows_floor_;  ///< From the front it would be a gray smear, so there it is all haze.
  int threads_;
  water::SolidTrees trees_;
  std::mutex mutex_;
  std::unique_ptr<Device> device_;
  water::RayMarcher marcher_{*device_};
  water::DeviceSolids solids_{*device_, trees_};
  water::Liquid liquid_;
};

}  // namespace octosph::rendering
