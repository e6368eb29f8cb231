// From a scene's emitters to the solver's nozzles.
#pragma once

#include <span>
#include <vector>

#include "fill/layout.h"
#include "sph/sources/emitters.h"

namespace octosph::setup {

/// A jet needs this many spacings before it meets a wall.
constexpr double JET_ROOM = 2.5;

/// Appends a housing for each emitter, and then a piston for each.
void add_nozzle_solids(Scene& scene, std::vector<geometry::TriangleMesh>& surfaces);

/// Leaves out the liquid that starts in a housing.
void clear_housings(const Scene& scene, fill::Layout& layout);

/// Whether a fixed wall stands so near before the nozzle that its jet has no room.
bool is_crowded(const Scene& scene, const Emitter& emitter, std::span<const uint4> walls,
                const Coordinates& coordinates);

/// With no material yet. It leaves out the parts that a fixed solid blocks, and throws InputError if that is all.
sph::Nozzle nozzle_of(const Scene& scene, const Emitter& emitter, const std::string& key, std::span<const uint4> walls,
                      const Coordinates& coordinates);

}  // namespace octosph::setup
