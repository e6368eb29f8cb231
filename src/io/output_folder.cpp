#include "io/output_folder.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <optional>
#include <regex>
#include <sstream>
#include <utility>

#include "io/csv.h"
#include "io/file.h"
#include "octosph/error.h"
#include "scene/names.h"
#include "scene/shape_source.h"

namespace octosph {
namespace {

namespace fs = std::filesystem;

constexpr auto SUBFOLDERS = std::to_array<std::string_view>({"particles", "bodies", "surface", "images", "resolved"});

void check_is_folder(const fs::path& folder) {
  if (folder.empty()) throw InputError("the output folder's name is empty");
  std::error_code missing;
  if (fs::exists(folder, missing) && !fs::is_directory(folder, missing)) {
    throw InputError(fmt::format("{}: is a file, not a folder for the output", folder.string()));
  }
}

/// The files in `folder` that bear a name that a run writes, whole or partial.
std::vector<fs::path> files_of_a_run(const fs::path& folder) {
  const std::regex written(
      fmt::format(R"((summary\.json|probes\.csv|particles\.pvd|particles/frame_\d{{5}}\.(vtu|csv|bgeo)|)"
                  R"(bodies\.(csv|pvd)|bodies/frame_\d{{5}}\.vtu|images/frame_\d{{5}}\.png|)"
                  R"(video\.mp4|probes\.png|surface/frame_\d{{5}}\.(ply|obj)|)"
                  R"(resolved/(scene\.json|(fluid|solid|sink)_\d+\.(obj|stl|ply)|motion_\d+\.csv|)"
                  R"(fluid_\d+\.(vtu|csv|bgeo|bhclassic|gz)))(\{})?)",
                  PARTIAL_SUFFIX),
      std::regex::icase);
  std::vector<fs::path> files;
  const auto search = [&](const fs::path& subfolder) {
    std::error_code error;
    if (!fs::is_directory(folder / subfolder, error)) return;
    for (const auto& entry : fs::directory_iterator(folder / subfolder, error)) {
      const fs::path name = subfolder / entry.path().filename();
      if (std::regex_match(name.generic_string(), written)) files.push_back(folder / name);
    }
    check_written(folder / subfolder, error);
  };
  search("");
  for (const std::string_view subfolder : SUBFOLDERS) search(subfolder);
  return files;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  std::error_code missing;
  return fs::equivalent(a, b, missing);
}

void copy_contents(const fs::path& file, std::ostream& stream) {
  const std::ifstream source(file, std::ios::binary);
  if (!source) throw Error(fmt::format("{}: cannot be read", file.string()));
  stream << source.rdbuf();
}

}  // namespace

std::string particle_file(std::uint64_t frame, Output::ParticleFormat format) {
  return fmt::format("particles/frame_{:05}.{}", frame, PARTICLE_FORMAT_NAMES[std::size_t(format)]);
}

std::string body_file(std::uint64_t frame) { return fmt::format("bodies/frame_{:05}.vtu", frame); }

std::string surface_file(std::uint64_t frame, Output::SurfaceFormat format) {
  return fmt::format("surface/frame_{:05}.{}", frame, SURFACE_FORMAT_NAMES[std::size_t(format)]);
}

std::string image_file(std::uint64_t frame) { return fmt::format("images/frame_{:05}.png", frame); }

std::vector<fs::path> pictures_in(const fs::path& folder) {
  check_is_folder(folder);
  std::vector<fs::path> files = files_of_a_run(folder);
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".png" && file.extension() != ".mp4"; });
  return files;
}

OutputFolder::OutputFolder(const fs::path& folder, const Scene& scene, bool overwrite) : folder_(folder) {
  check_is_folder(folder);

  Scene resolved = scene;
  resolved.source = folder / RESOLVED_SCENE_FILE;
  std::vector<fs::path> inputs{scene.source};
  std::map<fs::path, fs::path> copy_of;
  const auto adopt_file = [&](fs::path& file, const std::string& name) {
    const auto [entry, is_new] = copy_of.emplace(file, resolved.source.parent_path() / name);
    if (is_new) {
      inputs.push_back(file);
      original_of_[entry->second] = file;
    }
    file = entry->second;
  };
  const auto adopt = [&](Shape& shape, const std::string& name) {
    if (fs::path* file = file_of(shape)) {
      adopt_file(*file, name + file->extension().string());
    } else if (auto* points = std::get_if<Points>(&shape.geometry)) {
      // Written into the scene, they could pass the limit on its size.
      const fs::path copy = resolved.source.parent_path() / (name + ".csv");
      points_for_[copy] = std::exchange(*points, Points{copy});
    }
  };
  for (std::size_t i = 0; i < scene.fluids.size(); ++i) adopt(resolved.fluids[i].shape, fmt::format("fluid_{}", i));
  for (std::size_t i = 0; i < scene.sinks.size(); ++i) adopt(resolved.sinks[i].shape, fmt::format("sink_{}", i));
  for (std::size_t i = 0; i < scene.solids.size(); ++i) {
    adopt(resolved.solids[i].shape, fmt::format("solid_{}", i));
    std::optional<Motion>& motion = resolved.solids[i].motion;
    if (motion && !motion->file.empty()) adopt_file(motion->file, fmt::format("motion_{}.csv", i));
  }
  resolved_scene_ = resolved.to_json();

  for (const fs::path& file : files_of_a_run(folder)) {
    if (!overwrite) {
      throw InputError(
          fmt::format("{}: holds an earlier run ({}); choose another folder, or replace it with --overwrite",
                      folder.string(), file.filename().string()));
    }
    if (std::ranges::none_of(inputs, [&](const fs::path& input) { return is_same_file(input, file); })) {
      to_remove_.push_back(file);
    } else if (!is_already_in_place(file)) {
      throw InputError(
          fmt::format("{}: is an input of this run, which would replace it; choose another folder", file.string()));
    }
  }
}

// So that a resolved scene can be run again into its own folder.
bool OutputFolder::is_already_in_place(const fs::path& file) const {
  if (const auto copy = original_of_.find(file); copy != original_of_.end()) return is_same_file(file, copy->second);
  if (file != folder_ / RESOLVED_SCENE_FILE) return false;
  std::ostringstream contents;
  copy_contents(file, contents);
  return contents.str() == resolved_scene_;
}

void OutputFolder::prepare() const {
  std::error_code error;
  for (const fs::path& file : to_remove_) {
    fs::remove(file, error);
    check_written(file, error);
  }
  for (const std::string_view subfolder : SUBFOLDERS) {
    // Fails, as it should, on a folder that still holds the user's files.
    if (fs::is_directory(fs::symlink_status(folder_ / subfolder, error))) fs::remove(folder_ / subfolder, error);
  }
  for (const auto& copy : original_of_) {
    if (is_same_file(copy.first, copy.second)) continue;
    write_file(copy.first, [&](std::ostream& stream) { copy_contents(copy.second, stream); });
  }
  for (const auto& table : points_for_) {
    write_file(table.first, [&](std::ostream& stream) { write_csv(stream, table.second); });
  }
  write_file(folder_ / RESOLVED_SCENE_FILE, resolved_scene_);
}

}  // namespace octosph
