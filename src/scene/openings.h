// An opening's keys, and its outline.
#pragma once

#include "octosph/scene.h"

namespace octosph::scene {

struct Keys;
class Location;

/// Adds the keys of an opening's condition, which must be one alone.
void add_condition(Keys& keys, Opening& opening);
void check_condition(const Location& at, const Opening& opening);

/// The emitter that is placed and sized as the opening is, and stands still.
Emitter outline_of(const Opening& opening);

}  // namespace octosph::scene
