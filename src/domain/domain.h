// One rank's part of the particles that several share.
#pragma once

#include "domain/halo.h"

namespace octosph::domain {

struct Domain {
  Domain(Device& device, Ranks& ranks, const Space& space)
      : decomposition(device, ranks, space), routes(device, ranks), halo(device, decomposition, routes) {}

  Decomposition decomposition;
  Routes routes;  ///< Those of the particles that change ranks, and after that the halo's.
  Halo halo;
};

}  // namespace octosph::domain
