// Liquids whose viscosity depends on the rate of shear. The stress is the yield stress, plus the consistency times the
// rate to the power of the flow index.
#ifndef OCTOSPH_SPH_VISCOSITY_HERSCHEL_BULKLEY_H
#define OCTOSPH_SPH_VISCOSITY_HERSCHEL_BULKLEY_H

#include "core/shared.h"

BEGIN_SHARED(sph)

// Per second. Under this rate the viscosity rises no further, so liquid that has not yielded creeps at most this fast.
CONSTANT float LEAST_SHEAR_RATE = 0.002f;

// One for each material.
struct ALIGNED FlowCurve {
  float yield_stress;
  float consistency;
  float flow_index;
  PADDING(unused);
};

FUNCTION bool is_newtonian(FlowCurve curve) { return curve.yield_stress == 0.0f && curve.flow_index == 1.0f; }

// The stress over the rate.
FUNCTION float apparent_viscosity(FlowCurve curve, float shear_rate) {
  float rate = max(shear_rate, float(LEAST_SHEAR_RATE));
  return curve.yield_stress / rate + curve.consistency * exp((curve.flow_index - 1.0f) * log(rate));
}

// A step of Picard's iteration. A liquid that thickens takes only part of it, or it would swing under a given stress.
FUNCTION float next_viscosity(FlowCurve curve, float viscosity, float stress) {
  float last = max(viscosity, 1e-20f);
  float apparent = max(apparent_viscosity(curve, stress / last), 1e-20f);
  return last * exp(log(apparent / last) / max(curve.flow_index, 1.0f));
}

END_SHARED

#endif
