// A pass as a loop over a block of indices.
#pragma once

#include "backend/kernels.h"

namespace octosph::backend {

/// `part` is a Reduction, or other Totals.
template <int sums, int maxima, class Part>
INLINED void add_reduction(Totals& totals, const Part& part) {
  for (int slot = 0; slot < sums; ++slot) totals.sum[slot] += part.sum[slot];
  for (int slot = 0; slot < maxima; ++slot) totals.maximum[slot] = max(totals.maximum[slot], part.maximum[slot]);
}

template <class Pass>
void run_plain_block(const void* untyped_pass, const Lists& /*lists*/, IndexRange block, Totals& totals) {
  Pass pass = *static_cast<const Pass*>(untyped_pass);
  Totals own;
  for (uint i = block.begin; i < block.end; ++i) {
    Reduction reduction = fresh_reduction();
    pass.run(i, reduction);
    add_reduction<Pass::sums, Pass::maxima>(own, reduction);
  }
  if (HAS_REDUCTION<Pass>) totals = own;
}

template <class Pass>
CpuLoop plain_loop() {
  return {.run = run_plain_block<Pass>, .reduces = HAS_REDUCTION<Pass>};
}

template <class Pass>
void run_team_block(const void* untyped_pass, const Lists& /*lists*/, IndexRange block, Totals& /*totals*/) {
  Pass pass = *static_cast<const Pass*>(untyped_pass);
  for (uint i = block.begin; i < block.end; ++i) pass.finish(i, pass.part(i, {.member = 0, .size = 1}));
}

template <class Pass>
CpuLoop team_loop() {
  return {.run = run_team_block<Pass>};
}

}  // namespace octosph::backend
