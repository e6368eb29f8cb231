// The liquid at given points, fitted to the particles that each can see.
#pragma once

#include "sph/boundary/boundary_contact.h"
#include "sph/kernel/linear_fit.h"
#include "sph/probes/sample.h"
#include "tree/walk.h"

BEGIN_SHARED(sph)
USES(tree)
USES(walls)

// A point this near a wall is on it, and sees the liquid on either side.
CONSTANT float ON_WALL = 0.1f;

// Readings fade to zero as the fill drops below this.
CONSTANT float WET_FILL = 0.25f;

// For a contact that was found `inwards` of the point.
FUNCTION float visible_share(WallContact contact, float3 inwards) {
  return 1.0f - contact.weight * share_beyond(max(height_above(contact, -inwards), 0.0f));
}

PASS(SamplePoints)
  Space space;
  BoundaryState boundary;
  uint has_scalars;
  READS(Position) positions;
  READS(uint4) solids;
  READS(Node) nodes;
  READS(Cell) cells;
  READS(Local) locals;
  READS(Velocity) velocities;
  READS(WallTerms) wall_terms;

  READS(Scalars) scalars;
  WRITES(Sample) samples;
  AT_NEIGHBORS((locals, velocities, wall_terms, scalars))  // It may run between a solve and the sort.
  REDUCES(0, 0)
  SCHEDULE(WARP_EACH)

  FUNCTION bool sees(Position position, WallPoint nearest, float3 offset) {
    if (nearest.gap >= length(offset)) return true;
    float3 lift = float3(0.0f, 0.0f, 0.0f);
    if (nearest.gap < ON_WALL) lift = offset * min(1.0f, 2.0f * ON_WALL / max(abs(dot(offset, nearest.normal)), 1e-6f));
    return !wall_between(solids, space, moved(space, position, lift), offset - lift);
  }

  // Weighted sums over the particles around a point.
  struct Sums {
    float weights;
    float mass;
    Moments offsets;
    Moments flow;
    Moments pressure;  // In x.
    float3 scalars;
  };

  FUNCTION void add_particle(INOUT(Sums) sums, uint j, float3 offset) {
    float weight = kernel_weight(space, length(offset));
    float pressure = gather(locals, j).pressure;
    sums.weights += weight;
    sums.mass += weight / gather(wall_terms, j).inverse_mass;
    if (has_scalars != 0u) sums.scalars += weight * gather(scalars, j).values;
    add_to(sums.offsets, offset, weight * offset);
    add_to(sums.flow, offset, weight * gather(velocities, j).value);
    add_to(sums.pressure, offset, float3(weight * pressure, 0.0f, 0.0f));
  }

  FUNCTION Sums sums_around(Position position, WallPoint nearest) {
    Sums sums = ZERO(Sums);
    Walk walk = walk_around(space, position, SUPPORT);
    while (next_leaf(nodes, space, walk)) {
      Node node = nodes[walk.index];
      for (uint j = node.first; j < node.first + node.count; j++) {
        float3 offset =
            offset_to_visited(space, walk, bits_of_cell(gather(cells, j)), bits_of_local(gather(locals, j)));
        if (length(offset) >= SUPPORT) continue;
        if (sees(position, nearest, offset)) add_particle(sums, j, offset);
      }
    }
    return sums;
  }

  // At a fixed wall, the pressure's slope along the normal is that which bears the liquid. A fitted slope would
  // overshoot where a jet strikes. Takes that part off the run, and returns the rise over it for each unit of mass.
  FUNCTION float rise_at_wall(INOUT(float3) run, WallContact contact, float3 inwards) {
    if (contact.weight == 0.0f) return 0.0f;
    if ((solid_traits(solids, contact.wall.solid) & SOLID_MOVES) != 0u) return 0.0f;
    float nearness = contact.weight * saturate(1.0f - height_above(contact, -inwards));
    float3 across = (nearness * dot(run, contact.wall.normal)) * contact.wall.normal;
    run -= across;
    return dot(boundary.gravity, across);
  }

  FUNCTION Sample sample_from(Sums sums, Position position, WallPoint nearest) {
    // From a point on a wall, a second wall cannot be told from more of the first. So look from within the liquid.
    float3 middle = sums.offsets.plain / sums.weights;
    float3 inwards = (nearest.gap < STANDOFF ? 1.0f : 0.0f) * middle;
    WallContacts contacts = contacts_at(solids, space, moved(space, position, inwards));
    float visible = visible_share(contacts.first, inwards) * visible_share(contacts.second, inwards) *
                    visible_share(contacts.third, inwards);

    Sample found;
    found.scalars = sums.scalars / sums.weights;
    found.fill = sums.weights / visible;
    float fading = min(found.fill / WET_FILL, 1.0f) / sums.weights;
    // A plane through a few drops could point anywhere.
    float trust = saturate(found.fill / WET_FILL - 1.0f);
    float3 run = -trust * middle;
    found.velocity = fading * sums.flow.plain + rise_over(run, sums.flow, sums.offsets, sums.weights);
    float rise = rise_at_wall(run, contacts.first, inwards);
    rise += rise_at_wall(run, contacts.second, inwards);
    rise += rise_at_wall(run, contacts.third, inwards);
    found.pressure = fading * sums.pressure.plain.x + rise * (sums.mass / sums.weights) +
                     rise_over(run, sums.pressure, sums.offsets, sums.weights).x;
    return found;
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    Position position = positions[i];
    WallPoint nearest = nearest_wall(solids, space, position, SUPPORT);
    Sums sums = sums_around(position, nearest);
    Sample found = ZERO(Sample);
    if (sums.weights > 1e-6f) found = sample_from(sums, position, nearest);
    samples[i] = found;
  }
END_PASS

END_SHARED
