// An emitter's shape, and how far its jet has come.
#pragma once

#include <array>

#include "octosph/scene.h"

namespace octosph {

/// How far the housing reaches behind an emitter's center, in spacings.
constexpr double HOUSING_DEPTH = 1.5;

/// Unit vectors along the width, the height and the jet. They are right-handed.
std::array<Vec3, 3> nozzle_axes(const Emitter& emitter);

double nozzle_area(const Emitter& emitter);

/// Zero before the start and from the end on.
double nozzle_speed(const Emitter& emitter, double time);

/// The integral of the speed, up to `time`.
double nozzle_travel(const Emitter& emitter, double time);

Shape nozzle_housing(const Emitter& emitter, double spacing);

}  // namespace octosph
