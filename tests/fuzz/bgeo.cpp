#include "fuzz/sound_points.h"

void octosph::fuzz(std::string_view input) { require_sound_points(input, ".bgeo"); }
