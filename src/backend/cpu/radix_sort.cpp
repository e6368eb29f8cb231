#include "backend/cpu/radix_sort.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "core/parallel.h"

namespace octosph {
namespace {

constexpr int MAX_DIGIT_BITS = 10;
constexpr uint SMALLEST_SLICE = 4096;

// The slack keeps one bucket of many slices from falling into one set of the cache.
using Counters = std::array<uint, (1 << MAX_DIGIT_BITS) + 16>;

}  // namespace

void radix_sort(int threads, Buffer<uint>& keys, Buffer<uint>& values, Buffer<uint>& spare_keys,
                Buffer<uint>& spare_values, uint count, int bits) {
  const int digits = (bits + MAX_DIGIT_BITS - 1) / MAX_DIGIT_BITS;
  const int digit_bits = (bits + digits - 1) / digits;
  const std::size_t buckets = std::size_t(1) << digit_bits;
  const Slices slices(threads, count, SMALLEST_SLICE);
  std::vector<Counters> offsets(slices.size());

  for (int shift = 0; shift < bits; shift += digit_bits) {
    const uint mask = (1u << min(digit_bits, bits - shift)) - 1;
    const uint* from_keys = keys.data();
    const uint* from_values = values.data();
    uint* to_keys = spare_keys.data();
    uint* to_values = spare_values.data();

    // Counters are on each thread's stack: neighbors in one array would share cache lines.
    slices.for_each([=, &offsets](int slice, std::size_t begin, std::size_t end) {
      Counters own{};
      for (std::size_t i = begin; i < end; ++i) ++own[from_keys[i] >> shift & mask];
      std::copy_n(own.begin(), buckets, offsets[slice].begin());
    });
    uint total = 0;
    for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
      for (Counters& of_slice : offsets) total += std::exchange(of_slice[bucket], total);
    }
    slices.for_each([=, &offsets](int slice, std::size_t begin, std::size_t end) {
      Counters own = offsets[slice];
      for (std::size_t i = begin; i < end; ++i) {
        const uint key = from_keys[i];
        const uint to = own[key >> shift & mask]++;
        to_keys[to] = key;
        to_values[to] = from_values[i];
      }
    });
    keys.swap(spare_keys);
    values.swap(spare_values);
  }
}

}  // namespace octosph
