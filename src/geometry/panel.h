#pragma once

#include "geometry/convex_polygon.h"

namespace octosph::geometry {

/// A small, flat piece of a solid's surface. Its corners run counterclockwise as the liquid in front of it sees them.
struct Panel {
  ConvexPolygon corners;
  bool has_back = false;  ///< Liquid may lie behind it too, as with a sheet. A container's front is its inside.
};

}  // namespace octosph::geometry
