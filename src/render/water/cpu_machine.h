#pragma once

#include <algorithm>

#include "core/device.h"

namespace octosph::water {

// MinGW does not align the stack for AVX, and a sanitizer's build would take far longer.
#if defined(__x86_64__) && defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
#define OCTOSPH_WATER_WITH_FMA
#endif

template <class Pass>
void run_share(const Pass& pass, uint first, uint end) {
  const Pass own = pass;  // The compiler can see that no store changes this one.
  for (uint i = first; i < end; ++i) own(i);
}

#ifdef OCTOSPH_WATER_WITH_FMA
template <class Pass>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_share_with_fma(const Pass& pass, uint first, uint end) {
  run_share(pass, first, end);
}
#endif

struct CpuMachine {
  Device& device;  ///< The CPU's.
  int threads;

  template <class Pass>
  void run(const Pass& pass, uint count) const {
    const uint share = std::clamp(count / (32 * threads), 64u, 1024u);
    const int shares = int(count / share + 1);
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (shares > 1)
    for (int part = 0; part < shares; ++part) {
      const uint first = part * share;
      const uint end = first + std::min(share, count - first);
#ifdef OCTOSPH_WATER_WITH_FMA
      if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
        run_share_with_fma(pass, first, end);
        continue;
      }
#endif
      run_share(pass, first, end);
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
