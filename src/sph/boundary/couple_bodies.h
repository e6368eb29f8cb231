// Lets the force and torque that PushBodies left on each body act on those that are jointed to it.
#pragma once

#include "sph/boundary/boundary_contact.h"

BEGIN_SHARED(sph)

PASS(CoupleBodies)
  float seconds;
  READS(uint) firsts;  // Of each solid's couplings, and then their count.
  READS(BodyCoupling) couplings;
  WRITES(BodyState) body_states;
  REDUCES(0, 0)

  FUNCTION float answer(uint at, uint row) {
    uint other = couplings[at].other;
    return dot(couplings[at].rows[row].force, body_states[other].force) +
           dot(couplings[at].rows[row].torque, body_states[other].torque);
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    float3 acceleration = float3(0.0f, 0.0f, 0.0f);
    float3 spin_rate = acceleration;
    for (uint at = firsts[i]; at < firsts[i + 1u]; at++) {
      acceleration += float3(answer(at, 0u), answer(at, 1u), answer(at, 2u));
      spin_rate += float3(answer(at, 3u), answer(at, 4u), answer(at, 5u));
    }
    body_states[i].velocity += seconds * acceleration;
    body_states[i].spin += seconds * spin_rate;
  }
END_PASS

END_SHARED
