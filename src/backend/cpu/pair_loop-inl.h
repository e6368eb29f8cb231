// The pair loop. Each lane of a vector serves one particle, so sums run in list order at any vector width.
// Included once for each instruction set.
#include <hwy/cache_control.h>

#include <cstring>
#include <type_traits>

#include "backend/cpu/plain_loop.h"
#include "backend/cpu/twin-inl.h"
#include "core/list_layout.h"

HWY_BEFORE_NAMESPACE();
namespace octosph::backend::HWY_NAMESPACE {

constexpr uint LINE_ENTRIES = 64 / sizeof(uint);

// Vectors of under eight lanes are rare where speed counts, and not worth the time to compile.
using WholeChunk = std::conditional_t<WIDTH == 16, Twin<Wide>, std::conditional_t<WIDTH == 8, Twin<Twin<Wide>>, Wide>>;

// Larger passes have work enough to overlap, and no registers to spare.
template <class Pass>
using RealOf = std::conditional_t<sizeof(typename Pass::Pairs) <= 2 * sizeof(uint4), WholeChunk, Wide>;

// Pairs is made of 32-bit lanes throughout, so one particle's share is a word of each `Real`.
template <class Narrow, class Real, class WidePairs>
HWY_INLINE Narrow lane_of(const WidePairs& wide, uint lane_number) {
  constexpr uint WORDS = sizeof(WidePairs) / sizeof(Real);
  static_assert(LANES<Real> == 1 || WORDS * sizeof(uint) <= sizeof(Narrow));
  uint words[sizeof(Narrow) / sizeof(uint)] = {};
  const auto* bytes = reinterpret_cast<const unsigned char*>(&wide) + lane_number * sizeof(uint);
  HWY_UNROLL(32)
  for (uint word = 0; word < WORDS; ++word) std::memcpy(&words[word], bytes + word * sizeof(Real), sizeof(uint));
  return reinterpret_bits<Narrow>(words);
}

HWY_INLINE const uint* entries_of(const Lists& lists, uint particle) {
  return &lists.batches[first_batch(lists.first_rows, particle)].x;
}

template <class Pass>
HWY_FLATTEN void run_pair_block(const void* untyped_pass, const Lists& lists, IndexRange block, Totals& totals) {
  using Real = RealOf<Pass>;
  constexpr uint STRIDE = LANES<Real>;
  Pass pass = *static_cast<const Pass*>(untyped_pass);
  auto wide_pass = reinterpret_bits<typename Pass::template Over<Real>>(pass);
  Totals own;
  for (uint first = block.begin; first < block.end; first += STRIDE) {
    if (!lists.take_chunk(first / CHUNK)) continue;
    const uint lanes = octosph::min(STRIDE, block.end - first);
    uint longest = 0;
    for (uint n = 0; n < lanes; ++n) longest = octosph::max(longest, lists.counts[first + n]);

    uint selves[4 * STRIDE];
    for (std::size_t n = 0; n < STRIDE; ++n) selves[4 * n] = octosph::min(first + uint(n), block.end - 1);
    auto pairs = wide_pass.start({selves});

    // The processor cannot foresee the next chunk's rows: they lie wherever the search put them.
    const uint* entries = entries_of(lists, first);
    const uint* coming = entries_of(lists, first + CHUNK < block.total ? first + CHUNK : first);
    for (uint k = 0; k < longest; ++k) {
      const std::size_t row = std::size_t(k / 4) * 4 * CHUNK;
      for (uint ahead = 0; ahead < STRIDE; ahead += LINE_ENTRIES)
        hwy::Prefetch(coming + row + (k % 4 * STRIDE + ahead));
      wide_pass.add(pairs, {entries + row + k % 4});
    }

    const auto finished = pairs;
    for (uint n = 0; n < lanes; ++n) {
      Reduction reduction = fresh_reduction();
      pass.finish(first + n, lane_of<typename Pass::Pairs, Real>(finished, n), reduction);
      add_reduction<Pass::sums, Pass::maxima>(own, reduction);
    }
  }
  if (HAS_REDUCTION<Pass>) totals = own;
}

template <class Pass>
CpuLoop pair_loop() {
  return {.run = run_pair_block<Pass>, .reduces = HAS_REDUCTION<Pass>};
}

}  // namespace octosph::backend::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
