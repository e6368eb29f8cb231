// The solids as one buffer of 16-byte records, and the queries on it. Lengths are in spacings.
//
//   header  (number of solids)
//   solids  (anchor's cell, first node) (anchor's fraction, end of its nodes) (half its size, wetting)
//           (surface velocity, slip)
//   nodes   (box's low corner, skip) (box's high corner, kind and curvature)
//           and for a leaf its one facet: (origin, size.x) (x axis, size.y) (z axis, size.z)
//
// A solid's anchor is the centre of its bounds, and its boxes and facets are relative to that. Its nodes are a
// bounding volume hierarchy in pre-order with no root: a node has any number of children, which follow it, and `skip`
// is the record after the last of them. Every box holds at least one facet.
#ifndef OCTOSPH_GEOMETRY_WALLS_H
#define OCTOSPH_GEOMETRY_WALLS_H

#include "core/position.h"
#include "geometry/wall_facets.h"

BEGIN_SHARED

CONSTANT uint WALL_HEADER_RECORDS = 1u;
CONSTANT uint WALL_SOLID_RECORDS = 4u;
CONSTANT uint WALL_NODE_RECORDS = 2u;
CONSTANT uint WALL_FACET_RECORDS = 3u;

// The kind of a node that is not a leaf.
CONSTANT uint WALL_BRANCH = 0u;

// A solid with more records than this is worth a first guess at its distance.
CONSTANT uint WALL_RECORDS_WORTH_A_GUESS = 256u;

// The values of `Slip`, past the automatic one.
CONSTANT uint SLIP_NONE = 1u;
CONSTANT uint SLIP_FREE = 2u;

struct WallSurface {
  float3 velocity;
  uint slip;
  float wetting;  // The cosine of the contact angle.
};

struct WallNode {
  float3 low;
  uint skip;
  float3 high;
  uint kind;
};

struct FacetCursor {
  Position position;
  float radius;  // The caller may shrink it between calls.
  uint next_solid;
  uint next_image;
  uint solid;
  float3 place;  // The current image of `position`, from the solid's anchor.
  uint node;     // The next to test. The current facet lies just before it.
  uint end;
  uint kind;
};

FUNCTION float3 wall_vector(uint4 bits) { return float3(asfloat(bits.x), asfloat(bits.y), asfloat(bits.z)); }

FUNCTION WallSurface wall_surface(READS(uint4) walls, uint solid) {
  uint4 bits = gather(walls, WALL_HEADER_RECORDS + solid * WALL_SOLID_RECORDS + 3u);
  WallSurface surface;
  surface.velocity = wall_vector(bits);
  surface.slip = bits.w;
  surface.wetting = asfloat(gather(walls, WALL_HEADER_RECORDS + solid * WALL_SOLID_RECORDS + 2u).w);
  return surface;
}

FUNCTION WallNode wall_node(READS(uint4) walls, uint index) {
  uint4 low = gather(walls, index);
  uint4 high = gather(walls, index + 1u);
  WallNode node;
  node.low = wall_vector(low);
  node.skip = low.w;
  node.high = wall_vector(high);
  node.kind = high.w;
  return node;
}

FUNCTION Facet current_facet(READS(uint4) walls, FacetCursor cursor) {
  uint index = cursor.node - WALL_FACET_RECORDS;
  uint4 origin = gather(walls, index);
  uint4 x_axis = gather(walls, index + 1u);
  uint4 z_axis = gather(walls, index + 2u);
  Facet facet;
  facet.kind = cursor.kind & 255u;
  facet.curvature = asfloat(cursor.kind >> 8 << 8);
  facet.origin = wall_vector(origin);
  facet.x_axis = wall_vector(x_axis);
  facet.z_axis = wall_vector(z_axis);
  facet.size = float3(asfloat(origin.w), asfloat(x_axis.w), asfloat(z_axis.w));
  return facet;
}

FUNCTION float squared_positive_part(float3 v) {
  float3 positive = max(v, float3(0.0f, 0.0f, 0.0f));
  return dot(positive, positive);
}

// Whether shifting `place` by a period could bring it within `radius` of a solid's bounds.
FUNCTION bool other_images_in_reach(Space space, float3 place, float3 half_size, float radius) {
  float3 period = to_float3(space.period) * space.cell_size;
  float3 gap = period * (1.0f - FACET_ROUNDING) - abs(place) - half_size;
  return (space.period.x != 0 && gap.x <= radius) || (space.period.y != 0 && gap.y <= radius) ||
         (space.period.z != 0 && gap.z <= radius);
}

// Moves to the first node of the next solid, or image of one, whose bounds are within the cursor's radius.
FUNCTION bool enter_next_solid(READS(uint4) walls, Space space, INOUT(FacetCursor) cursor) {
  uint solid_count = gather(walls, 0u).x;
  while (cursor.next_solid < solid_count) {
    uint index = WALL_HEADER_RECORDS + cursor.next_solid * WALL_SOLID_RECORDS;
    uint4 cell = gather(walls, index);
    uint4 fraction = gather(walls, index + 1u);
    float3 half_size = wall_vector(gather(walls, index + 2u));
    Position anchor;
    anchor.cell = int3(int(cell.x), int(cell.y), int(cell.z));
    anchor.fraction = wall_vector(fraction);

    Position image = cursor.position;
    if (cursor.next_image != 0u) image.cell += image_shift(space, cursor.next_image);
    cursor.place = separation(space, image, anchor);
    cursor.solid = cursor.next_solid;

    bool more_images = false;
    if (space.periodic != 0u) {
      more_images = cursor.next_image == 0u ? other_images_in_reach(space, cursor.place, half_size, cursor.radius)
                                            : cursor.next_image + 1u < image_count(space);
    }
    cursor.next_image = more_images ? cursor.next_image + 1u : 0u;
    if (!more_images) cursor.next_solid += 1u;

    if (squared_positive_part(abs(cursor.place) - half_size) <= cursor.radius * cursor.radius) {
      cursor.node = cell.w;
      cursor.end = fraction.w;
      return true;
    }
  }
  return false;
}

// Moves to the current solid's next facet whose box is within `radius` of the box from `low` to `high`.
FUNCTION bool next_facet_of_solid(READS(uint4) walls, INOUT(FacetCursor) cursor, float3 low, float3 high,
                                  float radius) {
  while (cursor.node < cursor.end) {
    WallNode node = wall_node(walls, cursor.node);
    bool in_reach = squared_positive_part(max(node.low - high, low - node.high)) <= radius * radius;
    cursor.node = in_reach && node.kind == WALL_BRANCH ? cursor.node + WALL_NODE_RECORDS : node.skip;
    if (in_reach && node.kind != WALL_BRANCH) {
      cursor.kind = node.kind;
      return true;
    }
  }
  return false;
}

// A cursor that stands before the first facet.
FUNCTION FacetCursor facets_near(READS(uint4) walls, Space space, Position position, float radius) {
  FacetCursor cursor = ZERO(FacetCursor);
  cursor.position = position;
  cursor.radius = radius;
  enter_next_solid(walls, space, cursor);
  return cursor;
}

// Visits at least every facet within the radius, solid by solid, in a fixed order. On a periodic axis a facet is
// visited once for each of its images in reach.
FUNCTION bool next_facet(READS(uint4) walls, Space space, INOUT(FacetCursor) cursor) {
  while (!next_facet_of_solid(walls, cursor, cursor.place, cursor.place, cursor.radius)) {
    if (!enter_next_solid(walls, space, cursor)) return false;
  }
  return true;
}

FUNCTION WallPoint closest_on_facet(READS(uint4) walls, FacetCursor cursor) {
  return closest_wall_point(current_facet(walls, cursor), cursor.solid, cursor.place);
}

// A distance within which the solid just entered surely has a facet, from one descent into the likeliest boxes.
// A walk in fixed order would otherwise visit much of a fine mesh before its radius had shrunk.
FUNCTION float guess_gap(READS(uint4) walls, FacetCursor cursor) {
  float squared_guess = cursor.radius * cursor.radius;
  uint index = cursor.node;
  uint end = cursor.end;
  while (index < end) {
    float best_score = 0.0f;
    uint best_first = 0u;
    uint best_end = 0u;
    while (index < end) {
      WallNode node = wall_node(walls, index);
      float nearest = squared_positive_part(max(node.low - cursor.place, cursor.place - node.high));
      float farthest = squared_positive_part(max(node.high - cursor.place, cursor.place - node.low));
      squared_guess = min(squared_guess, farthest);
      float score = nearest + 0.01f * farthest;  // The far corner decides between boxes that both hold the point.
      if (nearest <= squared_guess && (best_end == 0u || score < best_score)) {
        best_score = score;
        best_first = node.kind == WALL_BRANCH ? index + WALL_NODE_RECORDS : node.skip;
        best_end = node.skip;
      }
      index = node.skip;
    }
    index = best_first;
    end = best_end;
  }
  return sqrt(squared_guess) * (1.0f + FACET_ROUNDING);
}

// If no wall is nearer than `radius`, that is the gap, and the normal is zero.
FUNCTION WallPoint nearest_wall(READS(uint4) walls, Space space, Position position, float radius) {
  WallPoint nearest = ZERO(WallPoint);
  nearest.gap = radius;
  FacetCursor cursor = facets_near(walls, space, position, radius);
  do {
    if (cursor.end - cursor.node > WALL_RECORDS_WORTH_A_GUESS) cursor.radius = guess_gap(walls, cursor);
    while (next_facet_of_solid(walls, cursor, cursor.place, cursor.place, cursor.radius)) {
      WallPoint closest = closest_on_facet(walls, cursor);
      if (closest.gap < nearest.gap) nearest = closest;
      cursor.radius = min(cursor.radius, closest.gap);
    }
  } while (enter_next_solid(walls, space, cursor));
  return nearest;
}

// Whether the segment from `from` to `from + offset` crosses a facet. Either answer may come for an end that is within
// rounding of one, so whatever must stay on its side has to keep a small gap.
FUNCTION bool wall_between(READS(uint4) walls, Space space, Position from, float3 offset) {
  FacetCursor cursor = facets_near(walls, space, from, sum_of_magnitudes(offset));
  do {
    float3 to = cursor.place + offset;
    while (next_facet_of_solid(walls, cursor, min(cursor.place, to), max(cursor.place, to), 0.0f)) {
      if (crosses_facet(current_facet(walls, cursor), cursor.place, to)) return true;
    }
  } while (enter_next_solid(walls, space, cursor));
  return false;
}

END_SHARED

#endif
