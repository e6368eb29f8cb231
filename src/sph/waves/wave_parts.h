// What the stages for waves are given. All is in SI units.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "octosph/vec3.h"

namespace octosph::sph {

/// Where a paddle that absorbs reads the surface.
struct PaddleGauge {
  std::size_t solid = 0;
  std::vector<Vec3> points{};  ///< On the still surface, with the paddle at rest.
  double depth = 0;
};

/// An absorber, as a grid of columns that are seen from above.
struct DampedZone {
  Vec3 corner{};  ///< At the bottom of the first column.
  Vec3 up{};
  double height = 0;
  std::array<Vec3, 2> sides{};  ///< Of a column.
  std::array<std::size_t, 2> counts{};
  std::vector<float> shares{};  ///< Of the two rates, in each column. The first side counts fastest.
  double horizontal_rate = 0;
  double vertical_rate = 0;
  double current_rate = 0;  ///< At which it learns of a current, which it lets pass.
  Vec3 current{};           ///< At the start.
};

}  // namespace octosph::sph
