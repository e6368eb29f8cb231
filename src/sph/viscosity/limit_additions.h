// The rotational form adds the viscosity times the rate of compression to the pressure. A plug that is struck would get
// that of its viscosity at rest, and burst as it yields. So it gets no more than its stress at that rate.
#pragma once

#include "sph/particles/records.h"
#include "sph/viscosity/herschel_bulkley.h"

BEGIN_SHARED(sph)

PASS(LimitAdditions)
  READS(Attributes) attributes;
  READS(FlowCurve) curves;
  READS(float) rates;
  WRITES(float) additions;
  REDUCES(0, 0)

  FUNCTION void run(uint i, REDUCTION reduction) {
    float rate = abs(rates[i]);
    float most = rate * apparent_viscosity(curves[material_in(gather(attributes, i))], rate);
    additions[i] = clamp(additions[i], -most, most);
  }
END_PASS

END_SHARED
