#pragma once

#include "fill/layout.h"
#include "octosph/simulation.h"
#include "sph/probes/measures.h"

namespace octosph::setup {

/// All but the surfaces, which follow from the walls. Throws InputError.
sph::Measures measures_of(const Scene& scene, const fill::Layout& layout, SceneReport& report);

/// The panels of the solids that `output.loads` names. `walls` are the meshes that the liquid meets. Throws InputError.
std::vector<sph::PaneledSolid> paneled_solids(const Scene& scene, std::span<const geometry::TriangleMesh> walls);

}  // namespace octosph::setup
