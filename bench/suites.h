// The groups of figures, one to a file.
#pragma once

#include "measure.h"

namespace octosph {

void measure_costs(Figures& figures, const Target& target);

void measure_host_tree(Figures& figures);

}  // namespace octosph
