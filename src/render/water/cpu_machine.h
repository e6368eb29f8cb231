#pragma once

#include <algorithm>

#include "core/device.h"

namespace octosph::water {

struct CpuMachine {
  Device& device;  ///< The CPU's.
  int threads;

  template <class Pass>
  void run(const Pass& pass, uint count) const {
    const uint share = std::clamp(count / (32 * threads), 64u, 1024u);
    const int shares = int(count / share + 1);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (shares > 1)
    for (int part = 0; part < shares; ++part) {
      const Pass own = pass;
      const uint first = part * share;
      for (uint i = first; i < first + std::min(share, count - first); ++i) own(i);
    }
  }

  template <class Choose, class Pass>
  void run_chosen(const Choose& choose, const Pass& pass, uint count, Buffer<int>& /*list*/) const {
    run(
        [=](uint i) {
          if (const int item = choose(i); item >= 0) pass(item);
        },
        count);
  }
};

}  // namespace octosph::water
