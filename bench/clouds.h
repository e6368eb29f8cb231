// Seeded sets of points to search. Their spacing is 1, so a radius of 2 finds some 30 neighbors.
#pragma once

#include <vector>

#include "octosph/vec3.h"

namespace octosph {

constexpr double CLOUD_RADIUS = 2;

/// A cube from the origin, filled with a jittered lattice that is turned so that it lines up with no cell.
std::vector<Vec3> turned_cloud(int side);

struct CloudWithRadii {
  std::vector<Vec3> points;
  std::vector<double> radii;
};

/// A turned cloud in the corner of another, which is four times as wide and has four times the spacing and radius.
CloudWithRadii fourfold_cloud(int side);

}  // namespace octosph
