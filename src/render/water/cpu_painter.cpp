#include "render/water/cpu_machine.h"
#include "render/water/painter_on.h"

namespace octosph::water {

std::unique_ptr<Painter> cpu_painter(Device& cpu, int threads) {
  return std::make_unique<PainterOn<CpuMachine>>(CpuMachine{cpu, threads});
}

}  // namespace octosph::water
