// A small pass takes less time than its launch. So those that follow each other are run by one kernel, which is a
// cluster of blocks with a barrier after each pass. A card that has no clusters uses one block. A pass
// that needs more threads than these is faster with the whole card to itself.
#pragma once

#include <cstddef>

#include "backend/cuda/runtime.cuh"

namespace octosph::backend {

constexpr uint BATCH_BLOCK = 1024;
constexpr uint BATCH_CLUSTER = 8;

struct Batch {
  static constexpr uint MOST_PASSES = 20;

  struct Entry {
    alignas(16) std::byte pass[80];
    uint kind;  ///< Its place among the passes that the kernel knows.
    uint count;
  };

  Entry entries[MOST_PASSES];
  uint size = 0;
};

/// The kernel for all batched passes of a folder.
struct BatchKernel {
  void (*start)(const Batch& batch, cudaStream_t stream);
  uint (*blocks)();  ///< On the current card.
};

}  // namespace octosph::backend
