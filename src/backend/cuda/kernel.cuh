// How the device starts a pass, whatever its type.
#pragma once

#include "backend/cuda/batch.cuh"
#include "backend/cuda/totals.cuh"
#include "backend/kernels.h"

namespace octosph::backend {

struct Launch {
  uint count;
  bool backward;  ///< Of a pair pass. One that starts where the last ended finds its data in the cache.
  Lists lists;
  Reducing reducing;
  int* chosen;  ///< Of a pass that chooses: how many items there are, and then the items.
};

/// How a pass enters a batch, if it has a kernel for that.
struct Batched {
  const BatchKernel* kernel = nullptr;
  uint kind = 0;
  uint bytes = 0;
  uint threads_each = 1;
};

struct CudaKernel {
  using Start = void (*)(const void* pass, const Launch& launch, cudaStream_t stream);

  Start start;
  Start choose = nullptr;  ///< Fills `chosen`.
  bool reduces = false;
  bool can_post = false;  ///< See backend/cuda/totals.cuh.
  Batched batched{};
};

}  // namespace octosph::backend
