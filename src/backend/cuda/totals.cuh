// How reductions reach the host. The kernel after the last that reduced posts them as it starts, so the host reads them
// while the card works on.
#pragma once

#include "backend/cuda/runtime.cuh"

namespace octosph::backend {

/// Blocks add their sums in fixed point, where the order of additions makes no difference. Those that could overflow
/// it, or are no numbers, go into a double. That holds such large floats exactly too, until a run has blown up.
struct DeviceTotals {
  static constexpr float STEPS_PER_UNIT = 1 << 30;
  static constexpr float MOST_IN_STEPS = 0x1p32f;

  long long steps[REDUCED_SUMS];
  double large[REDUCED_SUMS];
  int maximum[REDUCED_MAXIMA];

  __host__ __device__ static DeviceTotals fresh() {
    DeviceTotals totals{};
    for (int& maximum : totals.maximum) maximum = LOWEST_INT;
    return totals;
  }

  __device__ void add_blocks_sum(int slot, float sum) {
    if (!(fabsf(sum) * float(gridDim.x) < MOST_IN_STEPS)) {
      atomicAdd(&large[slot], double(sum));
    } else if (const long long added = __float2ll_rn(sum * STEPS_PER_UNIT); added != 0) {
      atomicAdd(reinterpret_cast<unsigned long long*>(&steps[slot]), added);
    }
  }

  [[nodiscard]] double sum(int slot) const { return double(steps[slot]) / STEPS_PER_UNIT + large[slot]; }
};

/// In mapped host memory. The ticket is written last.
struct Mailbox {
  static constexpr uint MOST_WORDS = 4096;

  DeviceTotals totals;
  unsigned long long rows;
  volatile uint ticket;
  uint words[MOST_WORDS];  ///< Of a small download, which is quicker this way than by a copy.

  __device__ void post(uint number) {
    __threadfence_system();
    ticket = number;
  }
};

struct Reducing {
  DeviceTotals* totals;
  DeviceTotals* next_totals;  ///< A kernel that reduces clears these.
  Mailbox* mailbox;           ///< One that does not posts `totals` here, unless the ticket is 0.
  uint ticket;

  __device__ void post() const {
    mailbox->totals = *totals;
    mailbox->post(ticket);
  }
};

}  // namespace octosph::backend
