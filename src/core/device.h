// What a back end provides. It owns how a loop runs, and never what the loop computes.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "core/profile.h"
#include "core/shared.h"
#include "octosph/backend.h"

namespace octosph::tree {
struct SearchJob;
}

namespace octosph {

template <class T>
class Buffer;

/// Neighbor lists on the device, laid out as core/list_layout.h says.
struct Lists {
  uint4* batches = nullptr;
  uint* first_rows = nullptr;
  uint* counts = nullptr;
  /// If given, 1 or 0 for each chunk. A pair pass then runs only for those that have `takes_borders`.
  const uint* borders = nullptr;
  uint takes_borders = 0;

  [[nodiscard]] FUNCTION bool take_chunk(uint chunk) const {
    return borders == nullptr || borders[chunk] == takes_borders;
  }
};

/// Reductions, combined.
struct Totals {
  std::array<double, REDUCED_SUMS> sum{};
  std::array<int, REDUCED_MAXIMA> maximum{};

  Totals() { maximum.fill(LOWEST_INT); }

  /// A maximum that was reduced as a float, or zero if there was none.
  [[nodiscard]] float float_maximum(int slot) const { return asfloat(std::max(maximum[slot], 0)); }
};

class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  [[nodiscard]] virtual DeviceInfo info() const = 0;

  /// The rows that a chunk's lists take in liquid.
  [[nodiscard]] virtual uint usual_list_rows() const { return 9; }

  /// Host memory that downloads reach fastest. It may be slow to allocate, and it outlives the device.
  [[nodiscard]] virtual std::pmr::memory_resource* download_memory() const { return std::pmr::new_delete_resource(); }

  /// The card's number, for libraries that share CUDA's memory.
  [[nodiscard]] virtual std::optional<int> cuda_device() const { return std::nullopt; }

  /// Memory that passes write and other libraries read. It may outlive the device. Throws InputError if there is none.
  [[nodiscard]] virtual std::shared_ptr<void> allocate_shared(std::size_t bytes) = 0;

  /// Waits for all work on memory that can be shared, that of other libraries included.
  virtual void synchronize_shared() {}

  /// While the result lives, other libraries may reach any buffer from this thread.
  [[nodiscard]] virtual std::shared_ptr<void> hold_context() const { return nullptr; }

  /// Runs a pass for indices 0 to count - 1. A pair pass needs `lists`.
  template <class Pass>
  void run(const Pass& pass, uint count, const Lists& lists = {}) {
    if (count > 0) timed(Pass::label, [&] { launch(kernels_of(pass), &pass, count, lists); });
  }

  /// Does `work`, and books its time to the label while a profile is kept. Stages within it are not booked apart.
  template <class Work>
  void timed(std::string_view label, const Work& work) {
    if (!profile_ || !profile_->begin()) return work();
    work();
    finish_work();
    profile_->end(label);
  }

  void start_profile() { profile_.emplace(); }
  [[nodiscard]] std::vector<StageTime> profile() const {
    return profile_ ? profile_->stages() : std::vector<StageTime>();
  }

  /// What the passes have reduced since the last call. Later ones that reduce nothing may still be running.
  virtual Totals take_totals() = 0;

  /// Forgets what has been reduced. A back end for which waiting is dear does so without.
  virtual void drop_totals() { take_totals(); }

  /// Sorts stably by the lowest `bits` of the keys. It may swap a buffer with its spare.
  virtual void sort_pairs(Buffer<uint>& keys, Buffer<uint>& values, Buffer<uint>& spare_keys,
                          Buffer<uint>& spare_values, uint count, int bits) = 0;

  virtual void exclusive_scan(uint* values, uint count) = 0;

  /// Returns the rows that the lists need. They are complete only if that many fitted.
  virtual std::uint64_t find_neighbors(const tree::SearchJob& job) = 0;

  [[nodiscard]] std::uint64_t held_bytes() const { return held_bytes_; }
  [[nodiscard]] std::uint64_t peak_bytes() const { return peak_bytes_; }

 private:
  template <class T>
  friend class Buffer;

  virtual void launch(const backend::Kernels& kernels, const void* pass, uint count, const Lists& lists) = 0;
  virtual void finish_work() = 0;
  virtual void* allocate(std::size_t bytes, std::size_t stride) = 0;
  virtual void release(void* memory) noexcept = 0;
  virtual void upload(void* to, const void* from, std::size_t bytes) = 0;
  virtual void download(void* to, const void* from, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;

  std::optional<Profile> profile_;
  std::uint64_t held_bytes_ = 0;
  std::uint64_t peak_bytes_ = 0;
};

/// An array on a device. Only passes may follow its pointer.
template <class T>
class Buffer {
 public:
  explicit Buffer(Device& device) : device_(&device) {}
  Buffer(Buffer&& other) noexcept : device_(other.device_) { swap(other); }
  ~Buffer() { release(); }

  /// Makes room for `count` elements, and `spare_share` more if it has to grow. Growing loses the contents.
  void reserve(std::size_t count, double spare_share = 0) {
    if (count <= capacity_) return;
    release();
    count += std::size_t(double(count) * spare_share);
    data_ = static_cast<T*>(device_->allocate(count * sizeof(T), sizeof(T)));
    capacity_ = count;
    device_->held_bytes_ += count * sizeof(T);
    device_->peak_bytes_ = std::max(device_->peak_bytes_, device_->held_bytes_);
  }

  void assign(std::span<const T> values) {
    reserve(values.size());
    if (!values.empty()) device_->upload(data_, values.data(), values.size_bytes());
  }

  template <class Allocator>
  void read_into(std::vector<T, Allocator>& values, std::size_t count) const {
    values.resize(count);
    read_bytes(std::as_writable_bytes(std::span(values)));
  }

  void read_bytes(std::span<std::byte> bytes) const {
    if (!bytes.empty()) device_->download(bytes.data(), data_, bytes.size());
  }

  [[nodiscard]] std::vector<T> read(std::size_t count) const {
    std::vector<T> values;
    read_into(values, count);
    return values;
  }

  void clear(std::size_t count) { device_->clear(data_, count * sizeof(T)); }

  void swap(Buffer& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
  }

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

 private:
  void release() noexcept {
    if (data_ != nullptr) device_->release(data_);
    device_->held_bytes_ -= capacity_ * sizeof(T);
    data_ = nullptr;
    capacity_ = 0;
  }

  Device* device_;
  T* data_ = nullptr;
  std::size_t capacity_ = 0;
};

}  // namespace octosph
