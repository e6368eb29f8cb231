// Fits paddles and absorbers to the liquid that the problem starts with. Both throw InputError, and add warnings.
#pragma once

#include <string>
#include <vector>

#include "sph/step/problem.h"

namespace octosph::setup {

/// Returns points of the water in front of each paddle that has any.
std::vector<Vec3> add_paddles(const Scene& scene, sph::Problem& problem, std::vector<std::string>& warnings);

/// The waves are taken to come from the water around `sources`, or else from the larger bodies of water.
void add_absorbers(const Scene& scene, const std::vector<Vec3>& sources, sph::Problem& problem,
                   std::vector<std::string>& warnings);

}  // namespace octosph::setup
