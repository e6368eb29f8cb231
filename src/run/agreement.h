// What the ranks of a run have to agree on. All of them have to make these calls.
#pragma once

#include <cstdint>

#include "core/ranks.h"
#include "octosph/run.h"

namespace octosph::runner {

/// Throws InputError on some rank unless all were given the same run, and see the same output folder.
void check_same_run(Ranks& ranks, const Scene& scene, const RunOptions& options);

/// Where a run stands between two steps.
struct RunStatus {
  double time = 0;
  double next_time = 0;
  std::uint64_t pieces_written = 0;  ///< The ranks agree on the least.
  bool stops = false;                ///< On any rank's.
  bool saves = false;                ///< On the first rank's.
};

/// It takes one gather. Throws Error if the ranks' times differ, since they would then wait for each other for ever.
RunStatus agree_on(Ranks& ranks, const RunStatus& own);

}  // namespace octosph::runner
