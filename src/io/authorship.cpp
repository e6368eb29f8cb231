#include "io/authorship.h"

#include <fmt/format.h>

#include <fstream>
#include <string>

#include "core/file.h"
#include "io/output_names.h"
#include "octosph/error.h"
#include "render/png.h"

namespace octosph {
namespace {

// In a video the mark follows the index of its frames, which takes about 1 MiB at their limit.
constexpr std::size_t BYTES_BEFORE_VIDEOS_MARK = std::size_t{4} << 20U;
constexpr std::size_t BYTES_BEFORE_PICTURES_MARK = 128;

}  // namespace

bool bears_our_mark(const std::filesystem::path& file) {
  std::string start(file.extension() == ".png" ? BYTES_BEFORE_PICTURES_MARK : BYTES_BEFORE_VIDEOS_MARK, '\0');
  std::ifstream(file, std::ios::binary).read(start.data(), std::streamsize(start.size()));
  return start.find(DRAWING_MARK) != std::string::npos;
}

Authorship::Authorship(std::filesystem::path folder) : folder_(std::move(folder)) {
  std::error_code missing;
  holds_a_run_ = std::filesystem::exists(folder_ / RESOLVED_SCENE_FILE, missing) || !checkpoints_in(folder_).empty();
  try {
    scene_ = Scene::load(folder_ / RESOLVED_SCENE_FILE);
  } catch (const InputError&) {
    // Then the names are all there is to go by.
  }
}

// The scene does not tell of `render`'s pictures, nor of a video: ffmpeg may be missing, and a resume may turn it off.
bool Authorship::is_ours(const std::filesystem::path& file) const {
  const std::filesystem::path name = file.lexically_relative(folder_);
  if (name.extension() == PARTIAL_SUFFIX || name.parent_path() == "resolved") return true;
  if (name == VIDEO_FILE) return bears_our_mark(file);
  return (scene_ ? writes(*scene_, name) : holds_a_run_) || (name.extension() == ".png" && bears_our_mark(file));
}

void refuse_to_replace(const std::filesystem::path& file) {
  throw InputError(fmt::format("{}: has the name of an output, but is from no run; move it, or choose another folder",
                               file.string()));
}

}  // namespace octosph
