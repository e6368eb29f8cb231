#include <atomic>
#include <cstring>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <map>
#include <mutex>

#include "backend/backends.h"
#include "backend/cuda/card.cuh"
#include "backend/cuda/kernel.cuh"
#include "backend/cuda/launch.cuh"
#include "backend/cuda/search.cuh"
#include "backend/cuda/short_scan.cuh"
#include "backend/cuda/work_queue.cuh"

namespace octosph::backend {
namespace {

struct Counters {
  DeviceTotals totals[2];  // In turn, so that starting afresh takes no kernel.
  unsigned long long rows;
  TileSums tile_sums;
};

__global__ void post_totals(Reducing reducing) {
  await_earlier_kernels();
  reducing.post();
}

__global__ void post_rows(Counters* counters, Mailbox* mailbox, uint ticket) {
  await_earlier_kernels();
  mailbox->rows = counters->rows;
  counters->rows = 0;
  mailbox->post(ticket);
}

__global__ void post_words(const uint* words, uint count, Mailbox* mailbox, uint ticket) {
  await_earlier_kernels();
  for (uint i = threadIdx.x; i < count; i += blockDim.x) mailbox->words[i] = words[i];
  __syncthreads();
  if (threadIdx.x == 0) mailbox->post(ticket);
}

// The card writes to locked pages directly, and to others through a copy on the host. So pages that the system will
// not lock are only slower.
class LockedPages final : public std::pmr::memory_resource {
 public:
  explicit LockedPages(const Card& card) : card_(card) {}

  /// One for each card, which outlives every device.
  static LockedPages& of(const Card& card) {
    static std::mutex mutex;
    static std::map<int, LockedPages> by_card;
    const std::lock_guard lock(mutex);
    return by_card.try_emplace(card.number(), card).first->second;
  }

 private:
  static constexpr std::size_t PAGE = 4096;

  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    bytes = (bytes / PAGE + 1) * PAGE;
    void* memory = ::operator new (bytes, std::align_val_t{PAGE});
    std::memset(memory, 0, bytes);  // Or the driver would fetch the pages, while no other thread can launch.
    const auto current = card_.try_make_current();
    if (current && cudaHostRegister(memory, bytes, cudaHostRegisterDefault) != cudaSuccess) cudaGetLastError();
    return memory;
  }

  void do_deallocate(void* memory, std::size_t /*bytes*/, std::size_t /*alignment*/) override {
    const auto current = card_.try_make_current();
    if (current && cudaHostUnregister(memory) != cudaSuccess) cudaGetLastError();
    ::operator delete (memory, std::align_val_t{PAGE});
  }

  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  Card card_;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(DeviceInfo info) : info_(std::move(info)) {
    const auto current = card_.make_current();
    Mailbox* mailbox = nullptr;
    check(cudaHostAlloc(&mailbox, sizeof(Mailbox), cudaHostAllocMapped), "starting the device");
    mailbox_.reset(mailbox);
    mailbox_->ticket = 0;
    counters_.reset(static_cast<Counters*>(allocate(sizeof(Counters), sizeof(Counters))));
    const Counters fresh{{DeviceTotals::fresh(), DeviceTotals::fresh()}, 0, {}};
    upload(counters_.get(), &fresh, sizeof fresh);
  }

  // A kernel that is still running may post to the mailbox.
  ~CudaDevice() override {
    if (const auto current = card_.try_make_current()) queue_.try_to_finish();
  }

  [[nodiscard]] DeviceInfo info() const override { return info_; }

  [[nodiscard]] std::optional<int> cuda_device() const override { return card_.number(); }

  std::shared_ptr<void> allocate_shared(std::size_t bytes) override { return card_.allocate_shared(bytes); }

  void synchronize_shared() override {
    const auto current = card_.make_current();
    queue_.stream();
    check(cudaDeviceSynchronize(), "waiting for an array");
  }

  [[nodiscard]] std::shared_ptr<void> hold_context() const override { return card_.make_current(); }

  [[nodiscard]] uint usual_list_rows() const override { return NARROW_ROWS; }

  [[nodiscard]] std::pmr::memory_resource* download_memory() const override { return &locked_pages_; }

  Totals take_totals() override {
    Totals totals;
    if (reduced_ == Reduced::nothing) return totals;
    const auto current = card_.make_current();
    if (reduced_ == Reduced::unposted)
      start_kernel<post_totals>("a step", 1, 1, queue_.stream(), reducing(next_ticket()));
    await_mail("a step");
    for (int slot = 0; slot < REDUCED_SUMS; ++slot) totals.sum[slot] = mailbox_->totals.sum(slot);
    std::copy_n(mailbox_->totals.maximum, REDUCED_MAXIMA, totals.maximum.begin());
    drop_totals();
    return totals;
  }

  void drop_totals() override {
    if (std::exchange(reduced_, Reduced::nothing) != Reduced::nothing) turn_ = 1 - turn_;
  }

  void sort_pairs(Buffer<uint>& keys, Buffer<uint>& values, Buffer<uint>& spare_keys, Buffer<uint>& spare_values,
                  uint count, int bits) override {
    cub::DoubleBuffer<uint> both_keys(keys.data(), spare_keys.data());
    cub::DoubleBuffer<uint> both_values(values.data(), spare_values.data());
    with_workspace("sorting", [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(workspace, bytes, both_keys, both_values, count, 0, bits, queue_.stream());
    });
    if (both_keys.Current() != keys.data()) keys.swap(spare_keys);
    if (both_values.Current() != values.data()) values.swap(spare_values);
  }

  void exclusive_scan(uint* values, uint count) override {
    if (count > 0 && count <= LONGEST_SHORT_SCAN) {
      const auto current = card_.make_current();
      scans_ = scans_ % MOST_TICKETS + 1;
      return start_kernel<scan_short>("a scan", blocks_for(count, SCAN_TILE), SCAN_BLOCK, queue_.stream(), values,
                                      count, &counters_->tile_sums, scans_, posting(true));
    }
    with_workspace("a scan", [&](void* workspace, std::size_t& bytes) {
      return cub::DeviceScan::ExclusiveSum(workspace, bytes, values, count, queue_.stream());
    });
  }

  std::uint64_t find_neighbors(const tree::SearchJob& job) override {
    const auto current = card_.make_current();
    launch_search(job, &counters_->rows, queue_.stream());
    start_kernel<post_rows>("the neighbor search", 1, 1, queue_.stream(), counters_.get(), mailbox_.get(),
                            next_ticket());
    await_mail("the neighbor search");
    return mailbox_->rows;
  }

 private:
  enum class Reduced { nothing, unposted, posted };

  static constexpr uint NARROW_ROWS = 5;
  static constexpr uint MOST_TICKETS = 1u << 31;
  static constexpr uint POSTING_THREADS = 256;

  // Asking the driver whether the card has failed takes longer than most waits.
  static constexpr uint LOOKS_TO_A_QUERY = 1u << 16;

  uint next_ticket() { return ticket_ = ticket_ % MOST_TICKETS + 1; }

  Reducing reducing(uint ticket) const {
    return {&counters_->totals[turn_], &counters_->totals[1 - turn_], mailbox_.get(), ticket};
  }

  // For the next kernel, which posts the totals if it can and they wait for that.
  Reducing posting(bool can_post) {
    if (!can_post || reduced_ != Reduced::unposted) return reducing(0);
    reduced_ = Reduced::posted;
    return reducing(next_ticket());
  }

  void await_mail(const char* doing) {
    check(cudaGetLastError(), doing);
    for (uint looks = 1; mailbox_->ticket != ticket_; ++looks) {
      if (looks % LOOKS_TO_A_QUERY != 0) continue;
      if (const cudaError_t status = cudaStreamQuery(queue_.stream()); status != cudaErrorNotReady)
        check(status, doing);
    }
    std::atomic_thread_fence(std::memory_order_acquire);
  }

  // CUB is called twice: with no workspace, it only says how much it needs.
  template <class Call>
  void with_workspace(const char* doing, const Call& call) {
    const auto current = card_.make_current();
    std::size_t bytes = 0;
    check(call(nullptr, bytes), doing);
    workspace_.reserve(bytes);
    check(call(workspace_.data(), bytes), doing);
  }

  void wait(const char* doing) {
    check(cudaGetLastError(), doing);
    check(cudaStreamSynchronize(queue_.stream()), doing);
  }

  // Returns how many items the pass chose.
  uint choose(const CudaKernel& kernel, const void* pass, uint count) {
    chosen_.reserve(std::size_t(count) + 1);
    chosen_.clear(1);
    kernel.choose(pass, {.count = count, .chosen = chosen_.data()}, queue_.stream());
    return chosen_.read(1)[0];
  }

  void launch(const Kernels& kernels, const void* pass, uint count, const Lists& lists) override {
    const auto current = card_.make_current();
    const CudaKernel& kernel = *kernels.cuda;
    if (kernel.choose != nullptr) count = choose(kernel, pass, count);
    if (count == 0 || queue_.add_to_batch(kernel.batched, pass, count)) return;
    if (lists.batches != nullptr) backward_ = !backward_;
    kernel.start(pass, {count, backward_, lists, posting(kernel.can_post), chosen_.data()}, queue_.stream());
    if (kernel.reduces) reduced_ = Reduced::unposted;
  }

  void finish_work() override {
    const auto current = card_.make_current();
    wait("a stage");
  }

  void* allocate(std::size_t bytes, std::size_t /*stride*/) override { return card_.allocate(bytes); }

  void release(void* memory) noexcept override {
    if (const auto current = card_.try_make_current()) queue_.try_to_finish();
    Destroyer<cudaFree>{card_}(memory);
  }

  void upload(void* to, const void* from, std::size_t bytes) override {
    const auto current = card_.make_current();
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyHostToDevice, queue_.stream()), "an upload");
    wait("an upload");
  }

  void download(void* to, const void* from, std::size_t bytes) override {
    const auto current = card_.make_current();
    if (bytes <= sizeof(Mailbox::words) && bytes % sizeof(uint) == 0) {
      start_kernel<post_words>("a download", 1, POSTING_THREADS, queue_.stream(), static_cast<const uint*>(from),
                               uint(bytes / sizeof(uint)), mailbox_.get(), next_ticket());
      await_mail("a download");
      std::memcpy(to, mailbox_->words, bytes);
      return;
    }
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToHost, queue_.stream()), "a download");
    wait("a download");
  }

  void clear(void* memory, std::size_t bytes) override {
    const auto current = card_.make_current();
    check(cudaMemsetAsync(memory, 0, bytes, queue_.stream()), "clearing memory");
  }

  DeviceInfo info_;
  Card card_{info_.number.value()};
  LockedPages& locked_pages_ = LockedPages::of(card_);
  bool backward_ = false;
  WorkQueue queue_{card_};
  std::unique_ptr<Mailbox, Destroyer<cudaFreeHost>> mailbox_{nullptr, {card_}};
  std::unique_ptr<Counters, Destroyer<cudaFree>> counters_{nullptr, {card_}};
  Reduced reduced_ = Reduced::nothing;
  int turn_ = 0;
  uint ticket_ = 0;
  uint scans_ = 0;
  Buffer<char> workspace_{*this};
  Buffer<int> chosen_{*this};
};

}  // namespace

std::unique_ptr<Device> open_cuda(const DeviceInfo& info) { return std::make_unique<CudaDevice>(info); }

}  // namespace octosph::backend
