// Finds the area of surface that each particle stands for. Over a flat surface the kernel's gradients sum to half its
// area, however the particles are packed. Weighted by tension, they give an interface the difference of two tensions.
#pragma once

#include "sph/tension/surface_tension.h"

BEGIN_SHARED(sph)

// Keeps the inverse small in spray and sheets, whose neighbors do not span all directions.
CONSTANT float LEAST_MOMENT = 0.15f;

PAIR_PASS(FindSurface)
  Space space;
  READS(Local) locals;
  READS(Color) colors;
  READS(WallTerms) wall_terms;
  WRITES(Area) areas;
  WRITES(WettedEdge) edges;
  WRITES(Inverse) inverses;
  AT_NEIGHBORS((colors))
  REDUCES(0, 0)

  struct Pairs {
    WIDE(Local) local;
    WIDE(Color) color;
    real3 area;
    real3 edge;
    real3 diagonal;
    real3 off;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    pairs.color = gather(colors, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    WIDE(Color) color = gather(colors, j);
    real3 offset = local_offset(space, pairs.local, gather(locals, j));
    real3 gradient = kernel_slope(space, offset) * offset;
    pairs.area += (pairs.color.tension + color.tension) * gradient;
    pairs.edge += color.wall_layer_share * gradient;
    pairs.diagonal += diagonal_of(-gradient, offset);
    pairs.off += off_diagonal_of(-gradient, offset);
  }

  FUNCTION Bits3 packed_inverse(float3 diagonal, float3 off) {
    Symmetric inverse = inverse_of(symmetric_of(diagonal + float(LEAST_MOMENT), off));
    float scale = (1.0f + LEAST_MOMENT) / INVERSE_RANGE;
    return packed_matrix(scale * inverse.diagonal, scale * inverse.off);
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    float3 wall = area_in(gather(wall_terms, i));
    float3 lever = (0.5f * inverse_length(wall)) * wall;
    Area area = {pairs.area + pairs.color.tension * wall, pairs.color.tension};
    WettedEdge edge = {(2.0f / layer_weight(0.0f)) * pairs.edge + wall, pairs.color.tension};
    Inverse inverse = {
        packed_inverse(pairs.diagonal + diagonal_of(wall, lever), pairs.off + off_diagonal_of(wall, lever)), 0.0f};
    areas[i] = area;
    edges[i] = edge;
    inverses[i] = inverse;
  }
END_PASS

END_SHARED
