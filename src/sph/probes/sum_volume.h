// The liquid within an outline, in particles.
#pragma once

#include "sph/probes/outline.h"
#include "walls/wall_interior.h"

BEGIN_SHARED(sph)
USES(walls)

PASS(SumVolume)
  Space space;
  Space mesh_space;  // It has no periods, and its origin is the outline's center.
  Outline outline;
  uint slot;
  READS(uint4) mesh;  // As walls/walls.h lays out solids.
  READS(uint4) solids;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Velocity) velocities;
  REDUCES(8, 0)

  FUNCTION float3 depths_in_mesh(float3 offset) {
    Position position = moved(mesh_space, ZERO(Position), in_outline_axes(outline, offset));
    WallPoint face = nearest_wall(mesh, mesh_space, position, PARTICLE_REACH);
    return float3(is_inside_any(mesh, mesh_space, position) ? face.gap : -face.gap, float(SUPPORT), float(SUPPORT));
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    Position position = position_of(gather(cells, i), gather(locals, i));
    float3 offset = lever_from(space, center_of(outline), position);
    float3 depths = depths_in(outline, offset);
    if (outline.kind == MESH_OUTLINE) depths = depths_in_mesh(offset);
    float share = share_inside(solids, space, position, gather(velocities, i), depths);
    for (uint other = 0u; other < 8u; other++) reduction.sum[other] = other == slot ? share : 0.0f;
  }
END_PASS

END_SHARED
