// The keys of cross-sections, grids and maps, and the checks that span several keys.
#pragma once

#include "scene/binding.h"

namespace octosph::scene {

void section_keys(Keys& keys, CrossSection& section);
void grid_keys(Keys& keys, FieldGrid& grid);
void map_keys(Keys& keys, FieldGrid& map);

/// Of those, of the solids that probes ride on, and of `output.loads`.
void check_measures(const Location& root, const Scene& scene);

/// Whether a run writes any file for each frame.
bool has_frame_files(const Scene& scene);

}  // namespace octosph::scene
