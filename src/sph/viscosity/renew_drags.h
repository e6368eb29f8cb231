// Gives each listed contact the drag of its particle's viscosity, which has changed since it was listed.
#pragma once

#include "sph/boundary/wall_friction.h"

BEGIN_SHARED(sph)

PASS(RenewDrags)
  READS(Velocity) predictions;
  WRITES(BoundaryContact) listed;
  REDUCES(0, 0)

  FUNCTION void run(uint index, REDUCTION reduction) {
    BoundaryContact entry = listed[index];
    if (entry.drag == 0.0f) return;
    float viscosity = viscosity_in(gather(predictions, entry.particle));
    listed[index].drag = wall_drag(viscosity, entry.contact.wall, entry.gradient);
  }
END_PASS

END_SHARED
