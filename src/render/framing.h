// What a picture should show, judged from the scene and the first frame, and a camera that shows it.
#pragma once

#include <optional>
#include <vector>

#include "octosph/frame.h"
#include "octosph/scene.h"
#include "render/stage_set.h"
#include "scene/up.h"

namespace octosph::rendering {

struct Jet {
  Vec3 source;
  Box bounds;                        ///< From the nozzle to where it lands. Of one that never does, the first stretch.
  double speed = 0;                  ///< The highest, at the nozzle.
  std::optional<std::size_t> solid;  ///< That it lands on.
};

/// Where liquid can be: the box, but the period along each periodic axis.
Box with_periods(Box box, const Scene& scene);

/// Where each emitter's jet will go, taken as a stone thrown among solids that stay put.
std::vector<Jet> trace_jets(const Scene& scene, const StageSet& set);

struct Subject {
  Box liquid;               ///< At the start, and the jets.
  Box whole;                ///< The liquid, the solids near it, and room for it to move where no solid holds it.
  std::optional<Box> pool;  ///< The liquid at the start, if it already lies level in a container that stays upright.
  std::vector<Jet> jets;
};

Subject find_subject(const Scene& scene, const StageSet& set, const Frame& first);

struct Viewpoint {
  enum Kind { three_quarter, high, front };

  scene::Up up{};
  Kind kind = three_quarter;
};

/// From the front for a planar scene, and from high enough to look into the valleys of terrain.
Viewpoint viewpoint_of(const Scene& scene);

/// A view in which `box` fills the picture, but for `legend_width` pixels on the right.
Camera frame_box(const Box& box, int width, int height, int legend_width, Viewpoint viewpoint);

}  // namespace octosph::rendering
