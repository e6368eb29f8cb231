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

template <class Choose>
struct ListChosen {
  Choose choose;
  int* list;  // After its length.

  __device__ void operator()(uint i) const {
    if (const int item = choose(i); item >= 0) list[1 + atomicAdd(list, 1)] = item;
  }
};

template <class Pass>
struct RunListed {
  Pass pass;
  const int* list;

  __device__ void operator()(uint i) const { pass(list[1 + i]); }
};

struct CudaMachine {
  Device& device;

  template <class Pass>
  void run(const Pass& pass, uint count) const {
    if (count == 0) return;
    paint_loop<<<blocks_for(count, BLOCK), BLOCK, 0, stream_of(device)>>>(pass, count);
    check(cudaGetLastError(), "drawing");
  }

  // The list keeps warps full.
  template <class Choose, class Pass>
  void run_chosen(const Choose& choose, const Pass& pass, uint count, Buffer<int>& list) const {
    water::room_for(list, std::size_t(count) + 1);
    list.clear(1);
    run(ListChosen<Choose>{choose, list.data()}, count);
    run(RunListed<Pass>{pass, list.data()}, list.read(1)[0]);
  }
};

}  // namespace

std::unique_ptr<water::Painter> cuda_painter(Device& cuda) {
  return std::make_unique<water::PainterOn<CudaMachine>>(CudaMachine{cuda});
}

}  // namespace octosph
