// An emitter's shape, and how far its jet has come.
#pragma once

#include <array>

#include "octosph/scene.h"

namespace octosph::scene {

/// How far the housing reaches behind an emitter's center, in spacings.
constexpr double HOUSING_DEPTH = 1.5;

/// An emitter with no flow, which is placed and sized as the section is. Its height follows the scene's up.
Emitter nozzle_like(const CrossSection& section, const Scene& scene);

/// Unit vectors along the width, the height and the jet. They are right-handed.
std::array<Vec3, 3> nozzle_axes(const Emitter& emitter);

/// Whether two directions are too near to parallel to span a plane.
bool are_parallel(Vec3 a, Vec3 b);

/// Width and height, or the diameter twice.
std::array<double, 2> nozzle_sides(const Emitter& emitter);

double narrowest_width(const Emitter& emitter);

/// How wide the opening is along a world axis.
double nozzle_extent(const Emitter& emitter, int axis);

double nozzle_area(const Emitter& emitter);

/// Zero before the start and from the end on.
double nozzle_speed(const Emitter& emitter, double time);

/// The integral of the speed, up to `time`.
double nozzle_travel(const Emitter& emitter, double time);

/// From time 0 to `duration`, if nothing blocks it.
double emitted_volume(const Emitter& emitter, double duration);

/// About how many particles that is over the whole run. A nozzle's lattice makes the true count differ a little.
std::uint64_t expected_emission(const Scene& scene, const Emitter& emitter);
std::uint64_t expected_emission(const Scene& scene);

/// The `rotate` of a shape that takes x, y and z to these.
Vec3 rotation_onto(const std::array<Vec3, 3>& axes);

Shape nozzle_housing(const Emitter& emitter, double spacing);

}  // namespace octosph::scene
