// Notes what finding the surface needs of each particle, since a pair loop cannot look up a material.
#ifndef OCTOSPH_SPH_COLOR_LIQUIDS_H
#define OCTOSPH_SPH_COLOR_LIQUIDS_H

#include "sph/surface_tension.h"

BEGIN_SHARED

PASS(ColorLiquids)
  float highest_tension;
  READS(Liquid) liquids;
  READS(uint4) details;
  WRITES(uint4) colors;
  TALLIES(0, 0)

  FUNCTION void run(uint i, TALLY tally) {
    uint4 detail = gather(details, i);
    float tension = liquids[detail.x].surface_tension / highest_tension;
    colors[i] = uint4(asuint(tension), asuint(wall_layer_share(clearance_in(detail))), 0u, 0u);
  }
END_PASS

END_SHARED

#endif
