// From a scene's openings to the solver's sections.
#pragma once

#include "sph/step/problem.h"

namespace octosph::setup {

/// With no material yet. The problem has its walls and liquids. Throws InputError for an opening that a solid blocks.
sph::Section section_of(const Scene& scene, std::size_t index, const sph::Problem& problem);

}  // namespace octosph::setup
