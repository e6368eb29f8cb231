// How tallies reach the host. The kernel after the last that tallied posts them as it starts, so the host reads them
// while the card works on.
#pragma once

#include "backend/cuda/runtime.cuh"

namespace octosph {

/// Blocks add their sums in fixed point, where the order of additions makes no difference.
struct DeviceTotals {
  static constexpr float STEPS_PER_UNIT = 1 << 30;

  long long sum[TALLY_SUMS];
  int peak[TALLY_PEAKS];

  __host__ __device__ static DeviceTotals fresh() {
    DeviceTotals totals{};
    for (int& peak : totals.peak) peak = LOWEST_INT;
    return totals;
  }
};

/// In mapped host memory. The ticket is written last.
struct Mailbox {
  DeviceTotals totals;
  unsigned long long rows;
  volatile uint ticket;

  __device__ void post(uint number) {
    __threadfence_system();
    ticket = number;
  }
};

struct Tallying {
  DeviceTotals* totals;
  DeviceTotals* next_totals;  ///< A kernel that tallies clears these.
  Mailbox* mailbox;           ///< One that does not posts `totals` here, unless the ticket is 0.
  uint ticket;

  __device__ void post() const {
    mailbox->totals = *totals;
    mailbox->post(ticket);
  }
};

}  // namespace octosph
