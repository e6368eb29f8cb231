// A smooth pressure does not keep the particles evenly spread, so they are also shifted, with no change of velocity.
#ifndef OCTOSPH_SPH_PRESSURE_SHIFT_H
#define OCTOSPH_SPH_PRESSURE_SHIFT_H

#include "sph/surface/surroundings.h"

BEGIN_SHARED(sph)

// Pairs that are nearer than this are parted, by this share of their overlap. A packing at rest has none.
CONSTANT float CORE = 0.92f;
CONSTANT float CORE_SHIFT = 0.15f;

// Inside the liquid, particles diffuse down the gradient of their density (Lind et al.), faster as it deforms.
CONSTANT float DIFFUSION_AT_REST = 0.15f;
CONSTANT float DIFFUSION_BY_STRAIN = 0.87f;
CONSTANT float MOST_DIFFUSION = 0.3f;

// An unbalance beyond this is a hole, which is closed at once.
CONSTANT float HOLE_UNBALANCE = 0.2f;

// Near air they diffuse only along the surface, and only while the liquid deforms, or they would stir it. Thick liquid
// cannot be stirred so, and would tear between its layers with less. A meniscus under suction would clump.
CONSTANT float SURFACE_DIFFUSION_BY_STRAIN = 3.0f;
CONSTANT float THICK_DIFFUSION_BY_STRAIN = 50.0f;
CONSTANT float THICK_VISCOUS_STEP = 0.1f;

// Over the tension.
CONSTANT float CLUMPING_SUCTION = 0.05f;

// A lattice that is strained along its axes keeps its layers while they part. A little noise lets them mix. In thick
// liquid it would break a thread, and roughen a smooth flow.
CONSTANT float NOISE_BY_STRAIN = 0.25f;

CONSTANT float LONGEST_SHIFT = 0.5f;

// Where surface tension rules, a whole shift would undo the moves that round the surface.
CONSTANT float SHIFT_LOST_TO_TENSION = 0.25f;

// Tension is spread too widely to pull back one particle that sticks out, so a shift does that. It spares the
// wedge of liquid at a contact line.
CONSTANT float PROTRUDING_FILL = 0.66f;
CONSTANT float SHIFT_BY_PROTRUSION = 1.0f;

// Each part lies between -1 and 1.
FUNCTION float3 noise_of(uint id) {
  uint hash = id * 2654435761u;
  hash = (hash ^ hash >> 15) * 2246822519u;
  hash ^= hash >> 13;
  return float3(float(hash & 1023u), float(hash >> 10 & 1023u), float(hash >> 20 & 1023u)) * (2.0f / 1023.0f) - 1.0f;
}

// The share of their distance by which each of a pair is shifted away from the other.
PAIR_FUNCTION real parting_share(real3 towards) {
  return CORE_SHIFT * max(CORE * min(inverse_length(towards), 1.0f / FADING_DISTANCE) - 1.0f, 0.0f);
}

// A pair that is parted has to circle more slowly, or it would gain angular momentum. Each loses this share of their
// relative velocity across the line between them.
PAIR_FUNCTION real slowing_by_parting(real3 towards) { return min(parting_share(towards), 0.25f); }

// Sums over the pairs.
struct Crowding {
  float3 unbalance;
  float3 flat_center;  // The centroid by flat weights.
  float3 overlap;
};

// `viscous_step` is the kinematic viscosity times dt, and `gap` that to the nearest wall. `suction` is from 0 to 1.
FUNCTION float3 shift_of(Space space, Crowding crowding, float3 wall_gradient, float gap, Surroundings around,
                         float viscous_step, float capillary, float suction, uint id) {
  float3 unbalance = crowding.unbalance + 0.5f * wall_gradient;
  float3 overlap =
      crowding.overlap + (CORE_SHIFT * max(CORE - 2.0f * gap, 0.0f) * inverse_length(wall_gradient)) * wall_gradient;
  float strain = strain_of(around);
  float diffusion = min(DIFFUSION_AT_REST + DIFFUSION_BY_STRAIN * strain, MOST_DIFFUSION) +
                    saturate(1.0f - HOLE_UNBALANCE * inverse_length(unbalance));

  float3 inwards = crowding.flat_center + centroid_by_area(space) * wall_gradient;
  inwards *= inverse_length(inwards);
  float thick = saturate(viscous_step / THICK_VISCOUS_STEP);
  float by_strain = SURFACE_DIFFUSION_BY_STRAIN + THICK_DIFFUSION_BY_STRAIN * thick;
  float3 along = min(by_strain * strain + DIFFUSION_AT_REST * suction * capillary, MOST_DIFFUSION) *
                 (unbalance - dot(unbalance, inwards) * inwards);

  float cover = cover_of(around);
  float noise = NOISE_BY_STRAIN * strain * max(cover * agitation_of(around), 1.0f - thick);

  float3 shift = noise * noise_of(id) - (cover * diffusion) * unbalance - (1.0f - cover) * along - overlap;

  float protrusion = max(PROTRUDING_FILL - fill_of(around), 0.0f) * saturate(1.0f - length(wall_gradient));
  shift += capillary * ((SHIFT_BY_PROTRUSION * protrusion) * inwards - shift * float(SHIFT_LOST_TO_TENSION));
  return min(1.0f, LONGEST_SHIFT * inverse_length(shift)) * shift;
}

END_SHARED

#endif
