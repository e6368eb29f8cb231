#include "io/video.h"

#include <fmt/format.h>

#include <vector>

#include "io/file.h"
#include "io/output_folder.h"
#include "io/program.h"
#include "octosph/error.h"
#include "scene/text.h"

namespace octosph {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
constexpr std::string_view INSTALL_COMMAND = "winget install ffmpeg";
#else
constexpr std::string_view INSTALL_COMMAND = "sudo apt install ffmpeg";
#endif

// Browsers need even sides and 4:2:0, and shift the colours of a video that does not name its own.
constexpr std::string_view FILTERS =
    "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
    "setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";

/// With its protocol stated, no name is taken for an option or for an address.
std::string url_of(const fs::path& file) {
  const std::u8string name = file.u8string();
  return "file:" + std::string(name.begin(), name.end());
}

std::string picture_pattern(const fs::path& folder) {
  std::string pattern;
  for (const char letter : url_of(folder / "")) pattern.append(letter == '%' ? 2 : 1, letter);
  return pattern.append(IMAGE_FILE_PATTERN);
}

std::vector<std::string> ffmpeg_command(const VideoJob& job, const fs::path& file) {
  std::vector<std::string> words{"ffmpeg", "-nostdin", "-y", "-xerror"};
  const auto add = [&](const char* option, const auto& value) {
    words.insert(words.end(), {option, fmt::to_string(value)});
  };
  add("-loglevel", "error");
  add("-f", "image2");
  add("-pattern_type", "sequence");
  add("-framerate", job.fps);
  add("-start_number", job.first_frame);
  add("-i", picture_pattern(job.folder));
  add("-frames:v", job.frames);
  add("-vf", FILTERS);
  add("-c:v", "libx264");
  add("-preset", "veryfast");
  add("-crf", 18);
  add("-threads", job.threads);
  add("-movflags", "+faststart");
  add("-f", "mp4");
  words.push_back(url_of(file));
  return words;
}

void encode(const VideoJob& job, const fs::path& file) {
  const std::optional<ProgramResult> result = run_program(ffmpeg_command(job, partial_name(file)));
  if (!result) {
    throw Error(fmt::format("ffmpeg was not found. Install it ({}), or set output.video to false", INSTALL_COMMAND));
  }
  if (result->status != 0) {
    const std::string_view message = trimmed(result->output);
    throw Error(fmt::format("ffmpeg ended with status {}{}{}", result->status, message.empty() ? "" : ": ", message));
  }
  complete_file(file);
}

}  // namespace

bool write_video(const VideoJob& job, const std::function<void(const std::string&)>& on_warning) {
  const fs::path file = job.folder / VIDEO_FILE;
  try {
    encode(job, file);
    return true;
  } catch (const Error& error) {
    std::error_code missing;
    fs::remove(partial_name(file), missing);
    const char* outcome = fs::exists(file, missing) ? "is still the earlier one" : "was not made";
    if (on_warning) on_warning(fmt::format("the pictures are kept, but {} {}: {}", VIDEO_FILE, outcome, error.what()));
    return false;
  }
}

}  // namespace octosph
