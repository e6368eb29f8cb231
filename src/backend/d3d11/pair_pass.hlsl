// The entry point of a pair pass. It follows the pass's header.
#include "backend/d3d11/launch.hlsl"
#include "core/list_layout.h"

StructuredBuffer<uint4> list_batches;
StructuredBuffer<uint> list_first_rows;
StructuredBuffer<uint> list_counts;

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  uint i = launch_index(group, thread);
  Tally tally = fresh_tally();
  if (i < launch_end) {
    Pairs pairs = start(i);
    uint first = first_batch(list_first_rows, i);
    for (uint batch = 0; batch < batch_count(list_counts[i]); batch++) {
      uint4 four = list_batches[first + batch * CHUNK];
      add(pairs, four.x);
      add(pairs, four.y);
      add(pairs, four.z);
      add(pairs, four.w);
    }
    finish(i, pairs, tally);
  }
  report(tally, group, thread);
}
