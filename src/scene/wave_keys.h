// The keys of a paddle's waves, and the checks that span several of them.
#pragma once

#include "scene/binding.h"

namespace octosph::scene {

void wave_keys(Keys& keys, Wave& wave);

/// `at` is the motion's, which need not have a wave.
void check_wave(const Location& at, const Motion& motion);

}  // namespace octosph::scene
