#include "run/checkpoints.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "checkpoint/shared_checkpoint.h"
#include "core/file.h"
#include "core/text.h"
#include "run/output_names.h"

namespace octosph::runner {
namespace {

namespace fs = std::filesystem;

// Those that have their final names, by number.
std::map<std::uint64_t, std::string> checkpoints_in(const Manifest& manifest) {
  std::map<std::uint64_t, std::string> names;
  for (const std::string& name : manifest.names("checkpoints/")) {
    if (name.ends_with(".ckpt")) names[number_in_name(name)] = name;
  }
  return names;
}

}  // namespace

std::optional<NumberedCheckpoint> last_whole_checkpoint(const Ranks& ranks, const Manifest& manifest,
                                                        const std::function<void(const std::string&)>& on_warning) {
  const fs::path& folder = manifest.folder();
  const std::map<std::uint64_t, std::string> files = checkpoints_in(manifest);
  for (auto entry = files.rbegin(); entry != files.rend(); ++entry) {
    try {
      return NumberedCheckpoint{entry->first, folder / entry->second,
                                checkpoint::read_checkpoint(ranks, folder / entry->second)};
    } catch (const checkpoint::DamagedCheckpoint& error) {
      on_warning(error.what());
    }
  }
  std::error_code missing;
  if (fs::exists(folder / SUMMARY_FILE, missing) || (!files.empty() && files.rbegin()->first > 1)) {
    throw InputError(
        fmt::format("{}: has no whole checkpoint to resume from; start again with --overwrite", folder.string()));
  }
  return std::nullopt;
}

std::optional<NumberedCheckpoint> share_checkpoint(Ranks& ranks, const fs::path& folder,
                                                   std::optional<NumberedCheckpoint> chosen) {
  const std::string name = ranks.of_first(chosen ? path_text(chosen->file.filename()) : "");
  if (ranks.is_first() || name.empty()) return chosen;
  const fs::path file = (folder / checkpoint_file(0)).replace_filename(name);
  return NumberedCheckpoint{number_in_name(name), file, checkpoint::read_checkpoint(ranks, file)};
}

void CheckpointWriter::write(const std::function<checkpoint::Checkpoint()>& take) {
  if (!output_.checkpoints) return;
  if (manifest_ == nullptr) return checkpoint::send_records(ranks_, take());
  const auto start = Clock::now();
  checkpoint::write_checkpoint(ranks_, manifest_->claim(checkpoint_file(++last_)), take());
  for (const auto& [number, name] : checkpoints_in(*manifest_)) {
    // One that is in use goes with the next.
    if (number + 1 < last_) unless_in_use([this, &old = name] { manifest_->remove(old); }, nullptr);
  }
  interval_ = output_.checkpoint_interval.value_or(
      std::clamp(INTERVAL_OVER_COST * seconds_since(start), SHORTEST_INTERVAL, LONGEST_INTERVAL));
  last_time_ = Clock::now();
}

}  // namespace octosph::runner
