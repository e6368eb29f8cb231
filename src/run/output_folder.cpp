#include "run/output_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "core/file.h"
#include "core/input_file.h"
#include "core/text.h"
#include "formats/mesh_sequence.h"
#include "formats/scene_files.h"
#include "octosph/error.h"
#include "scene/identity.h"
#include "scene/limits.h"
#include "scene/points.h"
#include "scene/scene.h"

namespace octosph::runner {
namespace {

namespace fs = std::filesystem;

bool is_kept(const std::string& name, OutputFolder::Kept kept) {
  if (kept.checkpoint == 0 || name.ends_with(PARTIAL_SUFFIX)) return false;
  if (is_of_a_frame(name)) return number_in_name(name) < kept.frames;
  if (name.ends_with(".ckpt")) return number_in_name(name) <= kept.checkpoint;
  return kept.is_finished || (name != SUMMARY_FILE && name != VIDEO_FILE && name != PROBE_PLOT_FILE);
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

/// The original of each copy, by its name. Those of a sequence are numbered from 0.
std::map<std::string, fs::path> copies_of(const scene::SceneFile& file, const std::string& name) {
  if (!file.is_sequence) return {{name, *file.path}};
  std::map<std::string, fs::path> originals;
  for (const fs::path& original : concerning(*file.path, [&] { return formats::numbered_files(*file.path); }))
    originals.emplace(path_text(formats::numbered_file(path_of(name), originals.size())), original);
  return originals;
}

}  // namespace

OutputFolder::OutputFolder(const fs::path& folder, const Scene& scene, Earlier earlier)
    : manifest_(folder), folder_(folder), earlier_(earlier), resolved_(scene), inputs_{scene.source} {
  resolved_.source = folder / RESOLVED_SCENE_FILE;
  std::map<fs::path, fs::path> copy_of;
  for (const scene::SceneFile& file : scene::files_of(resolved_)) {
    const std::string name = "resolved/" + file.copy_name;
    const fs::path copy = folder / name;
    if (file.in_memory != nullptr) {
      // Written into the scene, they could pass the limit on its size.
      points_for_[name] = std::exchange(*file.in_memory, Points{copy});
      continue;
    }
    const auto [entry, is_new] = copy_of.emplace(*file.path, copy);
    if (is_new) original_of_.merge(copies_of(file, name));
    *file.path = entry->second;
  }
  for (const auto& copy : original_of_) inputs_.push_back(copy.second);
  resolved_scene_ = resolved_.to_json();
  if (resolved_scene_.size() > scene::MAX_SCENE_BYTES) {
    throw InputError(
        fmt::format("with its defaults written out, the scene is past the limit of {} MiB; keep long motions in files",
                    scene::MAX_SCENE_BYTES >> 20U));
  }

  // A new folder is made only once the scene is accepted.
  if (std::error_code missing; fs::exists(folder, missing)) take_over();
}

void OutputFolder::take_over() {
  manifest_.open();
  for (const std::string& name : manifest_.names()) {
    const fs::path file = folder_ / name;
    if (earlier_ == Earlier::refused) {
      throw InputError(fmt::format(
          "{}: holds an earlier run ({}); choose another folder, go on with --resume, or replace it with --overwrite",
          folder_.string(), file.filename().string()));
    }
    if (std::ranges::none_of(inputs_, [&](const fs::path& input) { return is_same_file(input, file); })) {
      to_remove_.push_back(name);
    } else if (!is_already_in_place(name)) {
      throw InputError(
          fmt::format("{}: is an input of this run, which would replace it; choose another folder", file.string()));
    }
  }
  // How many frames a run keeps is known only once its checkpoint is read.
  check_nothing_in_the_way(earlier_ == Earlier::resumed ? std::numeric_limits<std::uint64_t>::max() : 0);
}

void OutputFolder::check_nothing_in_the_way(std::uint64_t kept_frames) const {
  manifest_.check_nothing_in_the_way([&](const std::string& name) {
    if (is_of_a_frame(name) && number_in_name(name) < kept_frames) return false;
    return earlier_ == Earlier::refused || writes(resolved_, name);
  });
}

// So that a resolved scene can be run again into its own folder.
bool OutputFolder::is_already_in_place(const std::string& name) const {
  const fs::path file = folder_ / name;
  if (const auto copy = original_of_.find(name); copy != original_of_.end()) return is_same_file(file, copy->second);
  if (name != RESOLVED_SCENE_FILE) return false;
  return earlier_ == Earlier::resumed || concerning(file, [&] { return read_input_file(file); }) == resolved_scene_;
}

bool OutputFolder::check_earlier_scene() const {
  const fs::path file = folder_ / RESOLVED_SCENE_FILE;
  if (std::error_code missing; fs::exists(file, missing)) {
    concerning(file, [&] {
      scene::check_same_scene(read_input_file(file), resolved_scene_, scene::Compared::motion_and_output);
    });
    return true;
  }
  // A run writes nothing else before its scene.
  for (const std::string& other : to_remove_) {
    if (other.starts_with("resolved/")) continue;
    throw InputError(fmt::format("{}: holds {}, but no run to resume; choose another folder, or use --overwrite",
                                 folder_.string(), other));
  }
  return false;
}

void OutputFolder::prepare(Kept kept) {
  if (!manifest_.is_open()) {
    if (earlier_ == Earlier::resumed) earlier_ = Earlier::refused;  // Any run there has come since.
    take_over();
  }
  // These go first, and the scene last, so that a kill on the way leaves no run that seems whole.
  const auto rank = [](const std::string& name) {
    return name == SUMMARY_FILE ? 0 : name.ends_with(".ckpt") ? 1 : name != RESOLVED_SCENE_FILE ? 2 : 3;
  };
  std::ranges::sort(to_remove_, {}, rank);
  for (const std::string& name : to_remove_) {
    if (is_kept(name, kept)) continue;
    try {
      manifest_.remove(name);
    } catch (const FileInUse&) {
      // A file that is left must be one that this run writes anew.
      if (name.ends_with(".ckpt") || is_piece_or_pvtu(name) || !writes(resolved_, name)) throw;
    }
  }
  manifest_.compact();
  std::error_code error;
  for (const std::string& subfolder : subfolders_of(folder_)) {
    // Fails, as it should, on a folder that still holds the user's files.
    if (fs::is_directory(fs::symlink_status(folder_ / subfolder, error))) fs::remove(folder_ / subfolder, error);
  }
  for (const auto& copy : original_of_) {
    if (is_same_file(folder_ / copy.first, copy.second)) continue;
    write_file(manifest_.claim(copy.first),
               [&](std::ostream& stream) { formats::write_standalone_copy(copy.second, stream); });
  }
  for (const auto& table : points_for_) {
    write_file(manifest_.claim(table.first),
               [&](std::ostream& stream) { scene::write_points_table(stream, table.second); });
  }
  write_file(manifest_.claim(RESOLVED_SCENE_FILE), resolved_scene_);
}

}  // namespace octosph::runner
