// Where each point of a solid's surface is now.
#pragma once

#include "sph/boundary/surface_point.h"
#include "walls/walls.h"

namespace octosph::sph {

NATIVE_PASS(PlacePoints)
  Space space;
  const uint4* solids;
  const LoadPoint* points;
  Position* positions;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION /*reduction*/) const {
    const LoadPoint& own = points[i];
    positions[i] = moved(space, walls::solid_anchor(solids, own.solid), in_world(solids, own.solid, own.place));
  }
END_PASS

}  // namespace octosph::sph
