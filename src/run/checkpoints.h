// The checkpoints in a run's folder: which to resume from, when the next is due, and which to keep.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "checkpoint/checkpoint.h"
#include "core/clock.h"
#include "core/ranks.h"
#include "octosph/scene.h"
#include "run/manifest.h"

namespace octosph::runner {

struct NumberedCheckpoint {
  std::uint64_t number = 0;
  std::filesystem::path file;
  checkpoint::Checkpoint contents;
};

/// The last that is whole, or nothing if the run has to start again. `on_warning` hears of those that are damaged.
/// Throws InputError if starting again would lose more than the time between two checkpoints. It is for the first rank,
/// and has only its part of the particles.
std::optional<NumberedCheckpoint> last_whole_checkpoint(const Ranks& ranks, const Manifest& manifest,
                                                        const std::function<void(const std::string&)>& on_warning);

/// All ranks call it, and the others get their parts of the checkpoint that the first has `chosen`.
std::optional<NumberedCheckpoint> share_checkpoint(Ranks& ranks, const std::filesystem::path& folder,
                                                   std::optional<NumberedCheckpoint> chosen);

class CheckpointWriter {
 public:
  /// `last` is the number that the run resumed from, or 0. `output` must outlive the writer. Only the first rank has a
  /// `manifest`.
  CheckpointWriter(Ranks& ranks, Manifest* manifest, const Output& output, std::uint64_t last)
      : ranks_(ranks), manifest_(manifest), output_(output), last_(last) {}

  [[nodiscard]] bool is_due() const { return output_.checkpoints && seconds_since(last_time_) >= interval_; }

  /// Writes the next, and only then removes all but it and the one before. It does nothing if none are wanted. All
  /// ranks have to call it.
  void write(const std::function<checkpoint::Checkpoint()>& take);

 private:
  // Unless the scene gives one, the interval is this many times what the last checkpoint took, within these seconds.
  static constexpr double INTERVAL_OVER_COST = 100;
  static constexpr double SHORTEST_INTERVAL = 5;
  static constexpr double LONGEST_INTERVAL = 600;

  Ranks& ranks_;
  Manifest* manifest_;
  const Output& output_;
  double interval_ = output_.checkpoint_interval.value_or(SHORTEST_INTERVAL);
  std::uint64_t last_;
  Clock::time_point last_time_ = Clock::now();
};

}  // namespace octosph::runner
