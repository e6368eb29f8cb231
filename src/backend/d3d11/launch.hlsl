// What both kinds of entry point need: a thread's index, and its group's combined tally.
#define GROUP_SIZE 128

cbuffer Launch : register(b1) {
  uint launch_begin;
  uint launch_end;
};

RWStructuredBuffer<Tally> group_tallies;
groupshared float thread_sums[GROUP_SIZE];
groupshared int thread_peaks[GROUP_SIZE];

uint launch_index(uint3 group, uint thread) { return launch_begin + group.x * GROUP_SIZE + thread; }

// Halves in a fixed order, so the result repeats bit for bit.
void combine(uint thread, inout float sum, inout int peak) {
  thread_sums[thread] = sum;
  thread_peaks[thread] = peak;
  for (uint half_size = GROUP_SIZE / 2; half_size > 0; half_size /= 2) {
    GroupMemoryBarrierWithGroupSync();
    if (thread < half_size) {
      sum += thread_sums[thread + half_size];
      peak = max(peak, thread_peaks[thread + half_size]);
      thread_sums[thread] = sum;
      thread_peaks[thread] = peak;
    }
  }
  GroupMemoryBarrierWithGroupSync();
}

void report(Tally tally, uint3 group, uint thread) {
  if (sums + peaks == 0) return;
  [unroll] for (int slot = 0; slot < max(sums, peaks); slot++) {
    float sum = tally.sum[min(slot, TALLY_SUMS - 1)];
    combine(thread, sum, tally.peak[slot]);
    if (slot < sums) tally.sum[min(slot, TALLY_SUMS - 1)] = sum;
  }
  if (thread == 0) group_tallies[launch_index(group, 0) / GROUP_SIZE] = tally;
}
