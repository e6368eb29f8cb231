// A touch is a wall contact that later passes need one by one: any with a moving solid, and all of them while viscosity
// is implicit. Touches lie in the order of their particles.
#ifndef OCTOSPH_SPH_TOUCH_H
#define OCTOSPH_SPH_TOUCH_H

#include "sph/state.h"
#include "sph/wall_contacts.h"

BEGIN_SHARED

// The part of a body's compliance that goes on the diagonal, which keeps a light body within the spectral bound,
// even a shell that is wet on both sides.
CONSTANT float COMPLIANCE_SHARE = 0.5f;

struct Touch {
  uint particle;
  Contact contact;
  float3 gradient;
  float3 lever;  // From the solid's anchor to the wall's point.
  float drag;    // See sph/shear.h.
  float3 force;  // Of explicit friction, on the particle.
};

// From the wall's point to the particle.
FUNCTION float3 offset_of(Touch touch) { return max(touch.contact.wall.gap, STANDOFF) * touch.contact.wall.normal; }

// A solid within a solve. A free body's velocity is an unknown like a particle's, or a light one would be unstable.
struct Mover {
  float3 velocity;
  float3 spin;
  float compliance;
  // Velocity from impulse, spin from moment, and spin from an impulse along each axis.
  float3 moving_diagonal;
  float3 moving_off;
  float3 turning_diagonal;
  float3 turning_off;
  float3 spin_by_x;
  float3 spin_by_y;
  float3 spin_by_z;
  // The last that were summed, and what they have all given.
  float3 force;
  float3 torque;
  float3 impulse;
  float3 moment;
};

FUNCTION bool lists_touches(Step timing) { return timing.solids_move != 0u || timing.explicit_viscosity == 0.0f; }

FUNCTION bool is_listed(READS(uint4) solids, Step timing, Contact contact) {
  if (contact.novelty == 0.0f || contact.wall.gap >= timing.touch_reach) return false;
  return timing.explicit_viscosity == 0.0f || (solid_traits(solids, contact.wall.solid) & SOLID_MOVES) != 0u;
}

FUNCTION bool is_touch_of(Step timing, READS(Touch) touches, uint index, uint particle) {
  if (index >= timing.touches) return false;
  return touches[index].particle == particle;
}

FUNCTION float3 mover_velocity(READS(Mover) movers, uint solid, float3 lever) {
  return movers[solid].velocity + cross(movers[solid].spin, lever);
}

// What a particle's moving walls add to its row of the pressure equations.
struct WallTerms {
  float density_rate;
  float diagonal;
};

FUNCTION WallTerms wall_terms(Step timing, READS(uint) first_touches, READS(Touch) touches, READS(Mover) movers,
                              uint i) {
  WallTerms terms = ZERO(WallTerms);
  if (timing.touches == 0u) return terms;
  for (uint index = first_touches[i]; is_touch_of(timing, touches, index, i); index++) {
    float3 gradient = touches[index].gradient;
    uint solid = touches[index].contact.wall.solid;
    terms.density_rate -= dot(gradient, mover_velocity(movers, solid, touches[index].lever));
    terms.diagonal += COMPLIANCE_SHARE * movers[solid].compliance * length(gradient);
  }
  return terms;
}

END_SHARED

#endif
