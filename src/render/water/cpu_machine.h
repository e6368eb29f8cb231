#pragma once

#include <algorithm>

#include "core/device.h"

namespace octosph::water {

struct CpuMachine {
  Device& device;  ///< The CPU's.
  int threads;

  template <class Pass>
  void run(const Pass& pass, uint count) const {
    const uint share = std::clamp(count / (32 * threads), 64u, 4096u);
    const int shares = int(count / share + 1);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (shares > 1)
    for (int part = 0; part < shares; ++part) {
      const Pass own = pass;
      const uint first = part * share;
      for (uint i = first; i < first + std::min(share, count - first); ++i) own(i);
    }
  }
};

}  // namespace octosph::water
