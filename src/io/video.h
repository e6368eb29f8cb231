#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace octosph {

struct VideoJob {
  std::filesystem::path folder;  ///< An output folder.
  std::uint64_t first_frame = 0;
  std::uint64_t frames = 0;  ///< Their pictures must all have one size.
  double fps = 0;
  int threads = 0;  ///< 0 takes every core.
};

/// Has ffmpeg join the pictures, and returns whether there is a new video. If not, the folder is as it was, and
/// `on_warning`, which may be empty, has been told why.
bool write_video(const VideoJob& job, const std::function<void(const std::string&)>& on_warning);

}  // namespace octosph
