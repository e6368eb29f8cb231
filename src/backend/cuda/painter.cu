#include "backend/cuda/cuda_device.h"
#include "backend/cuda/launch.cuh"
#include "render/water/painter_on.h"

namespace octosph {
namespace {

constexpr uint BLOCK = 128;

template <class Pass>
__global__ void __launch_bounds__(BLOCK, 4) paint_loop(const __grid_constant__ Pass pass, uint count) {
  const uint i = blockIdx.x * BLOCK + threadIdx.x;
  if (i < count) pass(i);
}

struct CudaMachine {
  Device& device;

  template <class Pass>
  void run(const Pass& pass, uint count) const {
    if (count == 0) return;
    paint_loop<<<blocks_for(count, BLOCK), BLOCK, 0, stream_of(device)>>>(pass, count);
    check(cudaGetLastError(), "drawing");
  }
};

}  // namespace

std::unique_ptr<water::Painter> cuda_painter(Device& cuda) {
  return std::make_unique<water::PainterOn<CudaMachine>>(CudaMachine{cuda});
}

}  // namespace octosph
