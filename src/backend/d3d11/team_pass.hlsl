// The entry point of a team pass. It follows the pass's header.
#include "backend/d3d11/launch.hlsl"

groupshared float thread_parts[part_size * GROUP_SIZE];

[numthreads(GROUP_SIZE, 1, 1)]
void main(uint3 group : SV_GroupID, uint thread : SV_GroupIndex) {
  uint index = launch_index(group, thread);
  Team team = {thread % GPU_TEAM_SIZE, GPU_TEAM_SIZE};
  Part sum = ZERO(Part);
  if (index < launch_end) sum = part(index / GPU_TEAM_SIZE, team);
  [unroll] for (uint shared_word = 0; shared_word < part_size; shared_word++)
    thread_parts[shared_word * GROUP_SIZE + thread] = sum.at[shared_word];
  GroupMemoryBarrierWithGroupSync();
  if (index < launch_end && team.member == 0) {
    [loop] for (uint other = thread + 1; other < thread + GPU_TEAM_SIZE; other++) {
      [unroll] for (uint word = 0; word < part_size; word++) sum.at[word] += thread_parts[word * GROUP_SIZE + other];
    }
    finish(index / GPU_TEAM_SIZE, sum);
  }
}
