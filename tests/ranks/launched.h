#pragma once

#include "core/ranks.h"

namespace octosph::test {

/// Those that mpirun has started, or this process alone.
Ranks& launched_ranks();

}  // namespace octosph::test
