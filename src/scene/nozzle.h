// The measures of an emitter's opening, and of what passes through it.
#pragma once

#include "octosph/scene.h"

namespace octosph {

/// The diameter, or the shorter side.
double narrowest_width(const Emitter& emitter);

double nozzle_area(const Emitter& emitter);

/// How wide the opening is along a world axis.
double nozzle_extent(const Emitter& emitter, int axis);

/// Whether two directions are too near to parallel to span a plane.
bool are_parallel(Vec3 a, Vec3 b);

/// What it emits from time 0 to `duration` if nothing blocks it.
double emitted_volume(const Emitter& emitter, double duration);

}  // namespace octosph
