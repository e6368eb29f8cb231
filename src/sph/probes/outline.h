// The shape of a cross-section or of a measured volume, and how much of a particle lies within it.
#ifndef OCTOSPH_SPH_PROBES_OUTLINE_H
#define OCTOSPH_SPH_PROBES_OUTLINE_H

#include "sph/surface/surroundings.h"
#include "walls/walls.h"

BEGIN_SHARED(sph)
USES(walls)

CONSTANT uint BOX_OUTLINE = 0u;
CONSTANT uint CYLINDER_OUTLINE = 1u;  // It is round in x and y.
CONSTANT uint SPHERE_OUTLINE = 2u;
CONSTANT uint MESH_OUTLINE = 3u;

// A particle stands for the liquid within this distance, along each axis.
CONSTANT float PARTICLE_REACH = 0.5f;

// The rows take an offset from the center to the outline's own coordinates. There it reaches from -1 to 1, unless it is
// a mesh. A row of zeros leaves it without ends in that direction.
struct ALIGNED Outline {
  float3 x_row;
  uint kind;
  float3 y_row;
  PADDING(unused_a);
  float3 z_row;
  PADDING(unused_b);
  int3 cell;
  PADDING(unused_c);
  float3 fraction;
  PADDING(unused_d);
};

FUNCTION Position center_of(Outline outline) {
  Position center;
  center.cell = outline.cell;
  center.fraction = outline.fraction;
  return center;
}

FUNCTION float3 in_outline_axes(Outline outline, float3 offset) {
  return float3(dot(outline.x_row, offset), dot(outline.y_row, offset), dot(outline.z_row, offset));
}

// How far inside each pair of faces a point lies. A curved face takes the place of the first pair that it replaces.
FUNCTION float3 depths_in(Outline outline, float3 offset) {
  float3 own = in_outline_axes(outline, offset);
  float3 slopes = float3(length(outline.x_row), length(outline.y_row), length(outline.z_row));
  float3 depths = (1.0f - abs(own)) / (slopes + 1e-12f);
  if (outline.kind == BOX_OUTLINE) return depths;
  if (outline.kind == CYLINDER_OUTLINE) own.z = 0.0f;
  float radius = max(length(own), 1e-6f);
  float slope = length(own.x * outline.x_row + own.y * outline.y_row + own.z * outline.z_row) / radius;
  return float3((1.0f - radius) / (slope + 1e-12f), float(SUPPORT),
                outline.kind == CYLINDER_OUTLINE ? depths.z : float(SUPPORT));
}

// A face that cuts through liquid divides the particles on it, or a lattice would count by whole layers. But there is
// no liquid beyond a wall or a free surface, so an outline that just reaches one takes those particles whole.
FUNCTION float share_inside(READS(uint4) solids, Space space, Position position, Velocity velocity, float3 depths) {
  float least = min(depths.x, min(depths.y, depths.z));
  if (abs(least) >= PARTICLE_REACH || touched_air(velocity) > 0.0f) return least > 0.0f ? 1.0f : 0.0f;
  WallPoint wall = nearest_wall(solids, space, position, PARTICLE_REACH);
  float3 shares = 0.5f + depths * (0.5f / max(wall.gap, 1e-3f));
  return saturate(shares.x) * saturate(shares.y) * saturate(shares.z);
}

END_SHARED

#endif
