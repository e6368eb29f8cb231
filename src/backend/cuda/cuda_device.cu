#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <type_traits>

#include "backend/cuda/cuda_device.h"
#include "backend/cuda/loops.cuh"
#include "backend/cuda/search.cuh"

namespace octosph {
namespace {

// The few scalars that go back to the host.
struct Scalars {
  DeviceTotals totals;
  unsigned long long rows;
};

// Writing to mapped host memory and resetting in one kernel takes half the time of a copy and a fill.
__global__ void hand_over_totals(Scalars* on_device, Scalars* on_host) {
  on_host->totals = on_device->totals;
  for (long long& sum : on_device->totals.sum) sum = 0;
  for (int& peak : on_device->totals.peak) peak = LOWEST_INT;
}

__global__ void hand_over_rows(Scalars* on_device, Scalars* on_host) {
  on_host->rows = on_device->rows;
  on_device->rows = 0;
}

template <auto destroy>
struct Destroyer {
  template <class T>
  void operator()(T* handle) const {
    destroy(handle);
  }
};
using Stream = std::unique_ptr<std::remove_pointer_t<cudaStream_t>, Destroyer<cudaStreamDestroy>>;
using HostScalars = std::unique_ptr<Scalars, Destroyer<cudaFreeHost>>;
using DeviceScalars = std::unique_ptr<Scalars, Destroyer<cudaFree>>;

class CudaDevice final : public Device {
 public:
  CudaDevice() {
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "starting the device");
    stream_.reset(stream);
    Scalars* on_host = nullptr;
    check(cudaHostAlloc(&on_host, sizeof(Scalars), cudaHostAllocMapped), "starting the device");
    on_host_.reset(on_host);
    on_device_.reset(static_cast<Scalars*>(allocate(sizeof(Scalars), sizeof(Scalars))));
    clear(on_device_.get(), sizeof(Scalars));
    take_totals();
  }

  [[nodiscard]] DeviceInfo info() const override { return info_; }

  Totals take_totals() override {
    drop_totals();
    wait("a step");
    Totals totals;
    for (int slot = 0; slot < TALLY_SUMS; ++slot) {
      totals.sum[slot] = double(on_host_->totals.sum[slot]) / DeviceTotals::STEPS_PER_UNIT;
    }
    std::copy_n(on_host_->totals.peak, TALLY_PEAKS, totals.peak.begin());
    return totals;
  }

  void drop_totals() override { hand_over_totals<<<1, 1, 0, stream_.get()>>>(on_device_.get(), on_host_.get()); }

  void sort_pairs(Buffer<uint>& keys, Buffer<uint>& values, Buffer<uint>& spare_keys, Buffer<uint>& spare_values,
                  uint count, int bits) override {
    cub::DoubleBuffer<uint> both_keys(keys.data(), spare_keys.data());
    cub::DoubleBuffer<uint> both_values(values.data(), spare_values.data());
    with_workspace("sorting", [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(workspace, bytes, both_keys, both_values, count, 0, bits, stream_.get());
    });
    if (both_keys.Current() != keys.data()) keys.swap(spare_keys);
    if (both_values.Current() != values.data()) values.swap(spare_values);
  }

  void exclusive_scan(uint* values, uint count) override {
    with_workspace("a scan", [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(workspace, bytes, values, count, stream_.get());
    });
  }

  std::uint64_t find_neighbors(const SearchJob& job) override {
    launch_search(job, &on_device_->rows, stream_.get());
    hand_over_rows<<<1, 1, 0, stream_.get()>>>(on_device_.get(), on_host_.get());
    wait("the neighbor search");
    return on_host_->rows;
  }

 private:
  // CUB is called twice: with no workspace, it only says how much it needs.
  template <class Call>
  void with_workspace(const char* doing, const Call& call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes), doing);
    workspace_.reserve(bytes);
    check(call(workspace_.data(), bytes), doing);
  }

  void wait(const char* doing) {
    check(cudaGetLastError(), doing);
    check(cudaStreamSynchronize(stream_.get()), doing);
  }

  void launch(std::string_view label, const void* pass, uint count, const Lists& lists) override {
    if (lists.batches != nullptr) backwards_ = !backwards_;
    launchers_.at(label)(pass, {count, backwards_, lists, &on_device_->totals}, stream_.get());
  }

  void finish_work() override { wait("a stage"); }

  void* allocate(std::size_t bytes, std::size_t /*stride*/) override {
    void* memory = nullptr;
    check(cudaMalloc(&memory, bytes), ("allocating " + std::to_string(bytes >> 20) + " MiB").c_str());
    return memory;
  }

  void release(void* memory) noexcept override { cudaFree(memory); }

  void upload(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, stream_.get()), "an upload");
    wait("an upload");
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, stream_.get()), "a download");
    wait("a download");
  }

  void clear(void* memory, std::size_t bytes) override {
    check(cudaMemsetAsync(memory, 0, bytes, stream_.get()), "clearing memory");
  }

  DeviceInfo info_ = describe_cuda();
  std::unordered_map<std::string_view, Launcher> launchers_ = launchers_by_label();
  bool backwards_ = false;
  Stream stream_;
  HostScalars on_host_;
  DeviceScalars on_device_;
  Buffer<char> workspace_{*this};
};

}  // namespace

DeviceInfo describe_cuda() {
  int driver = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) return {"cuda", false, "no NVIDIA driver is installed", 0};

  int device = 0;
  cudaDeviceProp card{};
  cudaFuncAttributes kernel{};
  cudaError_t status = cudaGetDevice(&device);
  if (status == cudaSuccess) status = cudaGetDeviceProperties(&card, device);
  // This fails on a card that the build has no code for.
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&kernel, hand_over_rows);
  if (status == cudaSuccess) return {"cuda", true, card.name, card.totalGlobalMem};
  cudaGetLastError();
  return {"cuda", false, cudaGetErrorString(status), 0};
}

std::unique_ptr<Device> open_cuda() { return std::make_unique<CudaDevice>(); }

}  // namespace octosph
