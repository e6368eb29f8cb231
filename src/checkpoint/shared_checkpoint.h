// One checkpoint file for several ranks. Each holds only its own records of the sections that have one for each
// particle, and all hold the other sections.
#pragma once

#include "checkpoint/checkpoint.h"
#include "core/ranks.h"

namespace octosph::checkpoint {

/// For the first rank, while the others call `send_records`. It takes their records one rank and section at a time.
void write_checkpoint(Ranks& ranks, const std::filesystem::path& file, const Checkpoint& own);
void send_records(Ranks& ranks, const Checkpoint& own);

/// With this rank's even part of the records. It sends no message. Only the first rank checks the checksum, so the
/// others have to wait until that has read the file.
Checkpoint read_checkpoint(const Ranks& ranks, const std::filesystem::path& file);

}  // namespace octosph::checkpoint
