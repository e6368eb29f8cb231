#pragma once

#include <string>
#include <vector>

#include "octosph/scene.h"
#include "sph/units.h"
#include "sph/solver.h"

namespace octosph {

std::vector<std::string> probe_columns_of(const Scene& scene);

/// One value per column, in SI units.
std::vector<double> read_probes(const Scene& scene, const Units& units, Solver& solver);

}  // namespace octosph
