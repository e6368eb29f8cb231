#include "backend/cpu/radix_sort.h"

#include <utility>
#include <vector>

#include "backend/cpu/parallel.h"

namespace octosph {
namespace {

constexpr int MAX_DIGIT_BITS = 10;
constexpr uint SMALLEST_SLICE = 8192;

}  // namespace

void radix_sort(int threads, Buffer<uint>& keys, Buffer<uint>& values, Buffer<uint>& spare_keys,
                Buffer<uint>& spare_values, uint count, int bits) {
  const int digits = (bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
  const int digit_bits = (bits + digits - 1) / digits;
  const std::size_t buckets = std::size_t(1) << digit_bits;
  const int slices = int(min(uint(threads), count / SMALLEST_SLICE + 1));
  const auto slice_start = [&](int slice) { return uint(std::uint64_t(count) * slice / slices); };
  std::vector<uint> offsets;

  for (int shift = 0; shift < bits; shift += digit_bits) {
    const uint mask = (1u << min(digit_bits, bits - shift)) - 1;
    const uint* from_keys = keys.data();
    const uint* from_values = values.data();
    uint* to_keys = spare_keys.data();
    uint* to_values = spare_values.data();

    offsets.assign(slices * buckets, 0);
    parallel_for(threads, slices, [=, &offsets](int slice, int /*thread*/) {
      uint* own = &offsets[slice * buckets];
      for (uint i = slice_start(slice), end = slice_start(slice + 1); i < end; ++i) ++own[from_keys[i] >> shift & mask];
    });
    uint total = 0;
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
      for (int slice = 0; slice < slices; ++slice) total += std::exchange(offsets[slice * buckets + bucket], total);
    }
    parallel_for(threads, slices, [=, &offsets](int slice, int /*thread*/) {
      uint* own = &offsets[slice * buckets];
      for (uint i = slice_start(slice), end = slice_start(slice + 1); i < end; ++i) {
        const uint to = own[from_keys[i] >> shift & mask]++;
        to_keys[to] = from_keys[i];
        to_values[to] = from_values[i];
      }
    });
    keys.swap(spare_keys);
    values.swap(spare_values);
  }
}

}  // namespace octosph
