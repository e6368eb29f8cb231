#include "backend/backends.h"

#include <fmt/core.h>

#include "backend/cpu/cpu_device.h"
#include "backend/cuda/cuda_device.h"
#include "octosph/error.h"

namespace octosph {
namespace {

constexpr int MAX_THREADS = 1024;

DeviceInfo describe_gpu() {
#ifdef OCTOSPH_WITH_CUDA
  return describe_cuda();
#else
  return {"cuda", false, "this program was built without CUDA", 0};
#endif
}

}  // namespace

std::vector<DeviceInfo> devices() { return {describe_gpu(), describe_cpu(0)}; }

DeviceInfo describe_device(const BackendOptions& options) {
  if (options.threads < 0 || options.threads > MAX_THREADS) {
    throw InputError(fmt::format("threads: must be from 1 to {}, or 0 for every core", MAX_THREADS));
  }
  if (options.backend != Backend::cpu) {
    DeviceInfo gpu = describe_gpu();
    if (gpu.available) return gpu;
    if (options.backend == Backend::cuda) throw Error("the cuda back end is not available: " + gpu.description);
  }
  return describe_cpu(options.threads);
}

std::unique_ptr<Device> open_device(const BackendOptions& options) {
  [[maybe_unused]] const DeviceInfo chosen = describe_device(options);
#ifdef OCTOSPH_WITH_CUDA
  if (chosen.backend == "cuda") return open_cuda();
#endif
  return open_cpu(options.threads);
}

}  // namespace octosph
