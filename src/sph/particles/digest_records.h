// Shrinks an array for the state's hash, so that the host need not fetch all of it.
#pragma once

#include "core/shared.h"

BEGIN_SHARED(sph)

CONSTANT uint RECORDS_TO_A_DIGEST = 64u;

PASS(DigestRecords)
  uint count;
  READS(uint4) records;
  WRITES(uint4) digests;
  REDUCES(0, 0)

  // Each step can be undone, so a change to one word always shows.
  FUNCTION uint mixed(uint state, uint word) {
    state = (state ^ word) * 2654435761u;
    return state ^ state >> 15;
  }

  FUNCTION void run(uint i, REDUCTION reduction) {
    uint4 state = uint4(1u, 1u, 1u, 1u);
    for (uint at = i * RECORDS_TO_A_DIGEST; at < min((i + 1u) * RECORDS_TO_A_DIGEST, count); at++) {
      uint4 words = gather(records, at);
      state = uint4(mixed(state.x, words.x), mixed(state.y, words.y), mixed(state.z, words.z), mixed(state.w, words.w));
    }
    digests[i] = state;
  }
END_PASS

END_SHARED
