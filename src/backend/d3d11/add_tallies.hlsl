// One group adds the tallies of `launch_end` groups to the totals, which start afresh if `launch_begin` is 0.
#include "core/shared.h"
TALLIES(TALLY_SUMS, TALLY_PEAKS)
#include "backend/d3d11/launch.hlsl"

RWStructuredBuffer<Tally> totals : register(u0);

void add(inout Tally tally, Tally other) {
  [unroll] for (int s = 0; s < sums; s++) tally.sum[s] += other.sum[s];
  [unroll] for (int p = 0; p < peaks; p++) tally.peak[p] = max(tally.peak[p], other.peak[p]);
}

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint thread : SV_GroupIndex) {
  Tally tally = fresh_tally();
  for (uint group = thread; group < launch_end; group += GROUP_SIZE) add(tally, group_tallies[group]);
  combine(tally, thread);
  if (thread == 0) {
    if (launch_begin != 0) add(tally, totals[0]);
    totals[0] = tally;
  }
}
