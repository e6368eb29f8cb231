// The rate at which the liquid around a particle is compressed, and which form of the pressure suits the particle.
#ifndef OCTOSPH_SPH_PRESSURE_DIVERGENCE_H
#define OCTOSPH_SPH_PRESSURE_DIVERGENCE_H

#include "sph/boundary/open_faces.h"
#include "sph/kernel/symmetric_matrix.h"
#include "sph/surface/surroundings.h"
#include "sph/viscosity/viscosity.h"

BEGIN_SHARED(sph)

// The shares of the moment's inverse that the divergence goes without. With all of it, a projection would overshoot
// where the particles lie in sparse layers, since the Laplacian is not corrected at all.
CONSTANT float UNCORRECTED_INSIDE = 0.25f;
CONSTANT float UNCORRECTED_ON_SURFACE = 0.1f;
CONSTANT float UNCORRECTED_UNDER_TENSION = 0.8f;

// How much gravity and inertia count against surface tension at the scale of a particle.
CONSTANT float GRAVITY_AGAINST_TENSION = 0.1f;
CONSTANT float INERTIA_AGAINST_TENSION = 3.0f;

// A capillary surface keeps this much of the Laplacian's smoothing, without which its pressure would drift.
CONSTANT float LEAST_SMOOTHING = 0.025f;

// Between two walls that close in, the areas cancel and the rates do not.
CONSTANT float LEAST_WALL_AREA = 0.25f;

// Sums over the pairs, with e towards the neighbor, the kernel's gradient w e, and the neighbor's relative velocity u.
// The moment is that of w e e, and the strain that of w e u, with each entry off the diagonal added to its mirror's.
PAIR_FUNCTION void add_moment(INOUT(real3) diagonal, INOUT(real3) off, real3 gradient, real3 towards) {
  diagonal += diagonal_of(gradient, towards);
  off += off_diagonal_of(gradient, towards);
}

PAIR_FUNCTION void add_strain(INOUT(real3) diagonal, INOUT(real3) off, real3 gradient, real3 slip) {
  diagonal += diagonal_of(gradient, slip);
  off += off_diagonal_of(gradient, slip) + off_diagonal_of(slip, gradient);
}

FUNCTION Symmetric with_walls(float3 diagonal, float3 off, WallTerms wall) {
  Symmetric moment = moment_in(wall);
  return symmetric_of(diagonal + moment.diagonal, off + moment.off);
}

// 1 on a surface whose tension outweighs gravity, inertia and viscosity. The small errors of its force can be borne
// only by contact between the particles.
FUNCTION float capillary_share(Step step, Velocity velocity, float inverse_mass, Surroundings around) {
  if (step.tension == 0.0f) return 0.0f;
  float rate = strain_of(around) / step.dt;
  float others = GRAVITY_AGAINST_TENSION * length(step.gravity) +
                 rate * (INERTIA_AGAINST_TENSION * rate + 2.0f * viscosity_in(velocity) * inverse_mass);

  return ramp(step.tension / (step.tension + others), 0.4f, 0.9f) * (1.0f - cover_of(around));
}

// 1 where inertia answers the pressure, and the step solves for all of it. Towards 0, in thick liquid and under
// surface tension, the last pressure acts as a stress, and the step solves only for a change.
FUNCTION float inertial_share(Step step, Velocity velocity, float inverse_mass, float capillary) {
  return (1.0f - (1.0f - LEAST_SMOOTHING) * capillary) *
         inertial_share_of(viscosity_in(velocity) * inverse_mass, step.dt);
}

// The matrix that makes the divergence nearly exact for a linear flow.
FUNCTION Symmetric divergence_correction(Symmetric moment, Surroundings around, float capillary) {
  float open = open_share_of(around);
  float share =
      (1.0f - UNCORRECTED_ON_SURFACE * open - UNCORRECTED_INSIDE * (1.0f - open)) * continuum_share_of(around);
  Symmetric correction = inverse_of(towards_identity(moment, share * (1.0f - UNCORRECTED_UNDER_TENSION * capillary)));
  // Strain crowds the particles along one axis, so the share left out would read as compression. Adding it back to
  // first order mends that, and cannot overshoot.
  float rest = UNCORRECTED_INSIDE * cover_of(around);
  correction.diagonal += rest * (float3(1.0f, 1.0f, 1.0f) - moment.diagonal);
  correction.off -= rest * moment.off;
  return correction;
}

// Beyond the rate that keeps the volume. `by_walls` is what the walls' own motion adds.
FUNCTION float compression_rate(Velocity velocity, WallTerms wall, Surroundings around, float capillary,
                                float3 unbalance, Symmetric moment, Symmetric strain, float by_walls, float lightness) {
  Symmetric correction = divergence_correction(moment, around, capillary);
  float divergence = dot(correction.diagonal, strain.diagonal) + dot(correction.off, strain.off);
  float wall_rate = dot(velocity.value, area_in(wall)) + by_walls;
  // With no air there, room that opens between the liquid and a wall counts as wall, and so cannot grow. The solve
  // does not see how a body answers that, so it counts less at a light one.
  float area = length(area_in(wall)) + 1e-20f;
  float missing_area = max(-2.0f * dot(unbalance, area_in(wall)) / area - area, 0.0f);
  float rate =
      wall_rate + (cover_of(around) * missing_area / lightness) * (wall_rate / max(area, LEAST_WALL_AREA)) - divergence;
  // Spray stretches freely.
  if (rate < 0.0f) rate *= saturate(SPRAY_EXPOSURE + 0.5f - around.exposure);
  return rate + around.expansion;
}

END_SHARED

#endif
