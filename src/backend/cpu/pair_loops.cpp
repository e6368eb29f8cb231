// The pair loop. Each lane of a vector serves one particle, so sums run in list order at any vector width.
#include <cstring>

#include "backend/cpu/loops.h"
#include "core/list_layout.h"
#include "sph/passes.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "backend/cpu/pair_loops.cpp"
#include <hwy/foreach_target.h>

#include "backend/cpu/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace octosph::HWY_NAMESPACE {

// Pairs is made of 32-bit lanes throughout, so one particle's share is every WIDTH-th word.
template <class Narrow, class WidePairs>
HWY_INLINE Narrow lane_of(const WidePairs& wide, uint lane_number) {
  constexpr uint WORDS = sizeof(WidePairs) / sizeof(Wide);
  static_assert(WIDTH == 1 || WORDS * sizeof(uint) <= sizeof(Narrow));
  uint words[sizeof(Narrow) / sizeof(uint)] = {};
  const auto* bytes = reinterpret_cast<const unsigned char*>(&wide) + lane_number * sizeof(uint);
  HWY_UNROLL(32)
  for (uint word = 0; word < WORDS; ++word) std::memcpy(&words[word], bytes + word * sizeof(Wide), sizeof(uint));
  return reinterpret_bits<Narrow>(words);
}

template <class Pass>
HWY_FLATTEN void pair_loop(const void* untyped_pass, const Lists& lists, uint begin, uint end, Totals& totals) {
  Pass pass = *static_cast<const Pass*>(untyped_pass);
  auto wide_pass = reinterpret_bits<typename Pass::template Over<Wide>>(pass);
  Totals own;
  for (uint first = begin; first < end; first += WIDTH) {
    const uint lanes = octosph::min(WIDTH, end - first);
    uint longest = 0;
    for (uint n = 0; n < lanes; ++n) longest = octosph::max(longest, lists.counts[first + n]);

    const Consecutive particles(first, end - 1);
    auto pairs = wide_pass.start(particles.index());
    const uint* entries = &lists.batches[first_batch(lists.first_rows, first)].x;
    for (uint k = 0; k < longest; ++k) wide_pass.add(pairs, {entries + std::size_t(k / 4) * 4 * CHUNK + k % 4});

    const auto finished = pairs;
    for (uint n = 0; n < lanes; ++n) {
      Tally tally = fresh_tally();
      pass.finish(first + n, lane_of<typename Pass::Pairs>(finished, n), tally);
      add_tally<Pass>(own, tally);
    }
  }
  totals = own;
}

template <class... Passes>
void add_each(LoopsByLabel& loops, PassList<Passes...> /*passes*/) {
  (loops.emplace(Passes::label, pair_loop<Passes>), ...);
}

void add_wide_loops(LoopsByLabel& loops) { add_each(loops, PairPasses{}); }

const char* target_name() { return hwy::TargetName(HWY_TARGET); }

}  // namespace octosph::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace octosph {

HWY_EXPORT(add_wide_loops);
HWY_EXPORT(target_name);

void add_pair_loops(LoopsByLabel& loops) { HWY_DYNAMIC_DISPATCH(add_wide_loops)(loops); }

const char* vector_target_name() { return HWY_DYNAMIC_DISPATCH(target_name)(); }

}  // namespace octosph
#endif
