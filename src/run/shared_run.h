// A run that several ranks share.
#pragma once

#include "core/ranks.h"
#include "octosph/run.h"

namespace octosph::runner {

/// As `octosph::run`, and every rank has to call it. Only the first calls `on_progress` and `on_warning`, and has a
/// whole summary. All stop once `should_stop` holds on any.
RunSummary run_on(Ranks& ranks, const Scene& scene, const RunOptions& options);

}  // namespace octosph::runner
