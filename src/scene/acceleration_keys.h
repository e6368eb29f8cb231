// The keys of a scene's `acceleration`, and the checks that span them.
#pragma once

#include "scene/binding.h"

namespace octosph::scene {

void acceleration_keys(Keys& keys, Acceleration& given);
void check_acceleration(const Location& at, const Acceleration& given);

}  // namespace octosph::scene
