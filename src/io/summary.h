#pragma once

#include <string>

#include "octosph/run.h"

namespace octosph {

/// The contents of summary.json.
std::string summary_json(const RunSummary& summary);

}  // namespace octosph
