#include "backend/cuda/cuda_device.h"
#include "backend/cuda/launch.cuh"
#include "sph/transfers.h"

namespace octosph {
namespace {

constexpr uint BLOCK = 256;

template <class Transfer>
__global__ void transfer_loop(const __grid_constant__ Transfer transfer, uint count) {
  const uint row = blockIdx.x * BLOCK + threadIdx.x;
  if (row < count) transfer(row);
}

class CudaPorter final : public Porter {
 public:
  explicit CudaPorter(Device& cuda) : stream_(stream_of(cuda)) { check(cudaGetDevice(&card_), "starting the device"); }

  [[nodiscard]] int cuda_device() const override { return card_; }

  // Freeing waits for the card, and so for whoever still reads the memory.
  std::shared_ptr<void> allocate(std::size_t bytes) override {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), "allocating an array");
    return {memory, [](void* done) { cudaFree(done); }};
  }

  void run(const WriteField& transfer, uint count) override { start(transfer, count); }
  void run(const ReadArray& transfer, uint count) override { start(transfer, count); }

 private:
  template <class Transfer>
  void start(const Transfer& transfer, uint count) const {
    if (count == 0) return;
    check(cudaDeviceSynchronize(), "waiting for an array");
    transfer_loop<<<blocks_for(count, BLOCK), BLOCK, 0, stream_>>>(transfer, count);
    check(cudaGetLastError(), "copying an array");
    check(cudaStreamSynchronize(stream_), "copying an array");
  }

  cudaStream_t stream_;
  int card_ = 0;
};

}  // namespace

std::unique_ptr<Porter> cuda_porter(Device& cuda) { return std::make_unique<CudaPorter>(cuda); }

}  // namespace octosph
