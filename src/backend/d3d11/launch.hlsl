// What every entry point needs: a thread's index, and its group's combined tally. pipeline.h names the same registers.
#define GROUP_SIZE 128

cbuffer Launch : register(b1) {
  uint launch_begin;
  uint launch_end;
};

RWStructuredBuffer<Tally> group_tallies : register(u7);
groupshared float thread_sums[TALLY_SUMS * GROUP_SIZE];
groupshared int thread_peaks[TALLY_PEAKS * GROUP_SIZE];

uint launch_index(uint3 group, uint thread) { return launch_begin + group.x * GROUP_SIZE + thread; }

void share_tally(Tally tally, uint thread) {
  [unroll] for (int s = 0; s < sums; s++) thread_sums[s * GROUP_SIZE + thread] = tally.sum[s];
  [unroll] for (int p = 0; p < peaks; p++) thread_peaks[p * GROUP_SIZE + thread] = tally.peak[p];
}

void add_shared_tally(inout Tally tally, uint thread) {
  [unroll] for (int s = 0; s < sums; s++) tally.sum[s] += thread_sums[s * GROUP_SIZE + thread];
  [unroll] for (int p = 0; p < peaks; p++) tally.peak[p] = max(tally.peak[p], thread_peaks[p * GROUP_SIZE + thread]);
}

// Leaves the group's tally with thread 0. The order is fixed, so the result repeats bit for bit.
void combine(inout Tally tally, uint thread) {
  share_tally(tally, thread);
  GroupMemoryBarrierWithGroupSync();
  if (thread < 16) {
    [loop] for (uint other = thread + 16; other < GROUP_SIZE; other += 16) add_shared_tally(tally, other);
    share_tally(tally, thread);
  }
  GroupMemoryBarrierWithGroupSync();
  if (thread == 0) {
    [loop] for (uint later = 1; later < 16; later++) add_shared_tally(tally, later);
  }
}

void report(Tally tally, uint3 group, uint thread) {
  if (sums + peaks > 0) {
    combine(tally, thread);
    if (thread == 0) group_tallies[launch_index(group, 0) / GROUP_SIZE] = tally;
  }
}
