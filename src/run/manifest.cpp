#include "run/manifest.h"

#include <fmt/format.h>

#include <array>
#include <fstream>
#include <utility>

#include "core/file.h"
#include "core/text.h"
#include "octosph/error.h"
#include "run/migration.h"
#include "run/output_names.h"

namespace octosph::runner {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view MANIFEST_HEADING = "# The files that OctoSPH wrote here, and may remove or replace.\n";

// Even as a link that leads nowhere.
bool is_taken(const fs::path& file) {
  std::error_code missing;
  return fs::exists(fs::symlink_status(file, missing));
}

// Users often save an edit of the video or the plot over the original.
bool was_replaced_by_user(const fs::path& folder, std::string_view name) {
  return (name == VIDEO_FILE || name == PROBE_PLOT_FILE) && !has_drawing_mark(folder / name);
}

// Lines only choose among the files that were `found`. So neither a torn line nor a hostile one can name another.
std::set<std::string> listed_among(const std::set<std::string>& found, const fs::path& file) {
  std::ifstream stream;
  if (std::error_code unreadable; fs::is_regular_file(file, unreadable)) stream.open(file, std::ios::binary);
  if (!stream.is_open()) throw InputError(fmt::format("{}: cannot be read as a list of files", file.string()));
  std::set<std::string> listed;
  for (std::string line; std::getline(stream, line);) {
    const std::string whole(trimmed(line));
    for (const std::string& name : {whole, partial_name(whole).string()}) {
      if (found.contains(name)) listed.insert(name);
    }
  }
  return listed;
}

}  // namespace

Manifest::Manifest(fs::path folder) : folder_(std::move(folder)) {
  if (folder_.empty()) throw InputError("the output folder's name is empty");
  if (std::error_code missing; fs::exists(folder_, missing) && !fs::is_directory(folder_, missing)) {
    throw InputError(fmt::format("{}: is a file, not a folder for the output", folder_.string()));
  }
}

Manifest::~Manifest() {
  try {
    if (was_written_) compact();
  } catch (const std::exception&) {
    // The list on the disk still has every file.
  }
}

void Manifest::open() {
  lock_.emplace(folder_);
  const fs::path file = folder_ / MANIFEST_FILE;
  const std::set<std::string> found = files_named_as_output(folder_);
  const std::set<std::string> listed =
      is_taken(file) ? listed_among(found, file) : written_before_manifests(folder_, found);
  for (const std::string& name : found) {
    // A checkpoint may have come back from a backup.
    if (listed.contains(name) ? !was_replaced_by_user(folder_, name) : is_checkpoint(folder_ / name)) {
      names_.insert(name);
    } else {
      users_files_.push_back(name);
    }
  }
}

std::vector<std::string> Manifest::names(std::string_view prefix) const {
  const std::lock_guard lock(mutex_);
  std::vector<std::string> names;
  for (auto name = names_.lower_bound(prefix); name != names_.end() && name->starts_with(prefix); ++name) {
    names.push_back(*name);
  }
  return names;
}

void Manifest::check_nothing_in_the_way(const std::function<bool(const std::string&)>& will_write) const {
  for (const std::string& name : users_files_) {
    if (!will_write(name.ends_with(PARTIAL_SUFFIX) ? name.substr(0, name.rfind('.')) : name)) continue;
    throw InputError(fmt::format(
        "{}: has the name of an output, but is not listed in {}; move it, or delete that list if the file is the run's",
        (folder_ / name).string(), MANIFEST_FILE));
  }
}

bool Manifest::may_replace(std::string_view name, const std::function<void(const std::string&)>& on_warning) const {
  const fs::path file = folder_ / name;
  if (const std::lock_guard lock(mutex_);
      !is_taken(file) || (names_.contains(name) && !was_replaced_by_user(folder_, name))) {
    return true;
  }
  if (on_warning) {
    on_warning(fmt::format("{} is yours, so it is kept; move it, and `octosph render` makes the run's", file.string()));
  }
  return false;
}

void Manifest::claim(std::span<const std::string> names) {
  const fs::path file = folder_ / MANIFEST_FILE;
  std::unique_lock lock(mutex_);
  if (!can_append_) save();
  std::string lines;
  for (const std::string& name : names) {
    if (names_.contains(name)) continue;
    if (is_taken(folder_ / name)) {
      throw Error(fmt::format("{}: cannot be written: a file that is from no run is in the way; move it",
                              (folder_ / name).string()));
    }
    lines += name + '\n';
  }
  if (lines.empty()) return;
  can_append_ = false;  // A full disk may take half a line.
  std::ofstream stream(file, std::ios::binary | std::ios::app);
  check_written(file, stream << lines << std::flush);
  can_append_ = true;
  names_.insert(names.begin(), names.end());
  lock.unlock();
  sync_file(file);  // Or after a loss of power the last frames would pass for the user's.
}

fs::path Manifest::claim(std::string_view name) {
  claim(std::array{std::string(name)});
  return folder_ / name;
}

void Manifest::remove(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (!can_append_) save();
  if (names_.contains(name)) remove_file(folder_ / name);
  names_.erase(name);
}

void Manifest::compact() {
  const std::lock_guard lock(mutex_);
  std::set<std::string, std::less<>> present;
  for (const std::string& whole : names_) {
    if (is_piece(whole)) present.insert(whole);  // If this rank has failed, another may yet begin it.
    for (const std::string& name : {whole, partial_name(whole).string()}) {
      if (is_taken(folder_ / name)) present.insert(name);
    }
  }
  names_ = std::move(present);
  save();
  // So that a command that wrote nothing leaves nothing.
  if (names_.empty() && users_files_.empty()) remove_file(folder_ / MANIFEST_FILE);
  can_append_ = !names_.empty();
}

void Manifest::save() {
  const fs::path file = folder_ / MANIFEST_FILE;
  remove_file(partial_name(file));  // It might be a link to a file elsewhere.
  write_file_durably(file, [&](std::ostream& stream) {
    stream << MANIFEST_HEADING;
    for (const std::string& name : names_) stream << name << '\n';
  });
  was_written_ = can_append_ = true;
}

}  // namespace octosph::runner
