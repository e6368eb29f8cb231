// A stream, and the batch that has yet to enter it.
#pragma once

#include <cstring>
#include <memory>
#include <type_traits>
#include <utility>

#include "backend/cuda/card.cuh"
#include "backend/cuda/kernel.cuh"

namespace octosph::backend {

/// The card has to be current for all but its construction.
class WorkQueue {
 public:
  explicit WorkQueue(const Card& card) : stream_(nullptr, {card}) {
    const auto current = card.make_current();
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "starting the device");
    stream_.reset(stream);
  }

  /// For work that is to follow all that was added.
  cudaStream_t stream() {
    if (const BatchKernel* kernel = std::exchange(kernel_, nullptr)) kernel->start(batch_, stream_.get());
    return stream_.get();
  }

  /// For those that cannot throw. A card that has failed fails its next call too.
  void try_to_finish() noexcept {
    try {
      cudaStreamSynchronize(stream());
    } catch (const Error&) {
    }
  }

  /// Returns false if the pass needs a launch of its own.
  bool add_to_batch(const Batched& batched, const void* pass, uint count) {
    if (batched.kernel == nullptr) return false;
    if (count > batched.kernel->blocks() * BATCH_BLOCK / batched.threads_each) return false;
    if (batched.kernel != kernel_ || batch_.size == Batch::MOST_PASSES) {
      stream();
      kernel_ = batched.kernel;
      batch_.size = 0;
    }
    Batch::Entry& entry = batch_.entries[batch_.size++];
    std::memcpy(entry.pass, pass, batched.bytes);
    entry.kind = batched.kind;
    entry.count = count;
    return true;
  }

 private:
  std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroyer<cudaStreamDestroy>> stream_;
  const BatchKernel* kernel_ = nullptr;
  Batch batch_{};
};

}  // namespace octosph::backend
