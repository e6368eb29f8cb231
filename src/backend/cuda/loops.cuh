// A pass as a kernel.
#pragma once

#include <string_view>
#include <unordered_map>

#include "backend/cuda/runtime.cuh"
#include "core/device.h"

namespace octosph {

/// Blocks add their sums in fixed point, where the order of additions makes no difference.
struct DeviceTotals {
  static constexpr float STEPS_PER_UNIT = 1 << 30;

  long long sum[TALLY_SUMS];
  int peak[TALLY_PEAKS];
};

struct Launch {
  uint count;
  bool backwards;  ///< Of a pair pass. One that starts where the last ended finds its data in the cache.
  Lists lists;
  DeviceTotals* totals;
};

using Launcher = void (*)(const void* pass, const Launch& launch, cudaStream_t stream);

std::unordered_map<std::string_view, Launcher> launchers_by_label();

}  // namespace octosph
