// Gives each particle before an opening the area that its pairs and walls leave open on that side. The first layer may
// lie at any gap, and is closed exactly all the same.
#pragma once

#include "sph/boundary/open_faces.h"

BEGIN_SHARED(sph)

// Up to this gap, the mean fill is too rough a measure of the volume. Correcting it would shake a whole pipe.
CONSTANT float UNCERTAIN_GAP = 3.5f;

PAIR_PASS(FindOpenFaces)
  Space space;
  BoundaryState boundary;
  uint phase;
  READS(OpeningPlane) openings;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Attributes) attributes;
  WRITES(WallTerms) wall_terms;
  WRITES(Surroundings) surroundings;  // As FindWalls leaves them. The expansion is 1 where the volume is uncertain.
  WRITES(OpenFace) open_faces;
  REDUCES(1, 3)

  struct Pairs {
    WIDE(Local) local;
    real3 unbalance;
  };

  INLINED Pairs start(lane i) {
    Pairs pairs = ZERO(Pairs);
    pairs.local = gather(locals, i);
    return pairs;
  }

  INLINED void add(INOUT(Pairs) pairs, lane j) {
    real3 towards = local_offset(space, gather(locals, j), pairs.local);
    pairs.unbalance += pair_weight(space, towards) * towards;
  }

  FUNCTION float value_of(OpeningPlane plane, float3 offset) {
    if (plane.holds_pressure == 0u) return plane.value * profile_at(plane, offset);
    if (phase == RELAXING) return 0.0f;
    return max(hydrostatic_pressure_at(plane, offset - float(LAYER_DEPTH) * plane.normal), plane.least_pressure);
  }

  // That of the opening which gives it most.
  FUNCTION OpenFace face_at(Position position, float3 missing, INOUT(float) doubt) {
    OpenFace face = ZERO(OpenFace);
    float most = 0.0f;
    ROLLED for (uint index = 0u; index < boundary.opening_count; index++) {
      OpeningPlane plane = openings[index];
      float3 offset = offset_from(space, plane, position);
      float gap = dot(offset, plane.normal);
      float size = ramp(gap, SUPPORT + LEAVING_GAP, WALL_REACH) * min(dot(missing, plane.normal), 1.2f);
      if (gap < 0.0f || !is_in_outline(plane, offset)) continue;
      doubt = max(doubt, ramp(gap, UNCERTAIN_GAP + 1.0f, UNCERTAIN_GAP));
      if (size <= most) continue;
      most = size;
      face.area = rounded_area(-size * plane.normal);
      face.value = value_of(plane, offset);
      face.holds_pressure = plane.holds_pressure;
    }
    return face;
  }

  INLINED void finish(uint i, Pairs pairs, REDUCTION reduction) {
    WallTerms wall = wall_terms[i];
    float doubt = 0.0f;
    OpenFace face = face_at(position_of(gather(cells, i), pairs.local), 2.0f * pairs.unbalance + area_in(wall), doubt);
    surroundings[i].expansion = doubt;
    open_faces[i] = face;
    float size = length(face.area);
    if (size == 0.0f) return;

    Symmetric moment = moment_in(wall);
    float3 way = (LAYER_DEPTH / size) * face.area;
    moment.diagonal += diagonal_of(face.area, way);
    moment.off += off_diagonal_of(face.area, way);
    wall.words = wall_words(area_in(wall) + face.area, moment);
    wall_terms[i] = wall;
    surroundings[i].density += size * layer_density_scale(space) * wall_layer_density(1.0f);
    surroundings[i].exposure += size * layer_fill(1.0f);

    // A given pressure sets the level of the rest, as air does.
    if (face.holds_pressure == 0u) return;
    reduction.sum[EXPOSED_SUM] = 1.0f;
    reduction.maximum[BROKEN_SEAL_MAXIMUM] = compartment_in(gather(attributes, i)) != 0u ? 1 : 0;
  }
END_PASS

END_SHARED
