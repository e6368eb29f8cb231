#pragma once

#include <cstdint>
#include <memory>

#include "viewer/reel.h"

namespace octosph::viewer {

/// Steps `simulation` in the background as far as it is asked to, and keeps frames in up to `kept_bytes`.
std::shared_ptr<Reel> live_run(Simulation simulation, std::uint64_t kept_bytes);

}  // namespace octosph::viewer
