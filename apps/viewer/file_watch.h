#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <utility>

namespace octosph::viewer {

/// Tells when a file has been saved. It looks the name up each time, so an editor may replace the file.
class FileWatch {
 public:
  explicit FileWatch(std::filesystem::path file) : file_(std::move(file)) {}

  /// True once for each save, when the file has stopped changing.
  bool was_saved() {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_look_) return false;
    next_look_ = now + INTERVAL;
    const Stamp stamp = stamp_now();
    const bool is_settled = std::exchange(last_seen_, stamp) == stamp && stamp != Stamp{};
    return is_settled && std::exchange(last_saved_, stamp) != stamp;
  }

 private:
  using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
  static constexpr std::chrono::milliseconds INTERVAL{100};

  /// Empty for a folder, or while the file is away.
  [[nodiscard]] Stamp stamp_now() const {
    std::error_code no_time;
    std::error_code no_size;
    const Stamp stamp{std::filesystem::last_write_time(file_, no_time), std::filesystem::file_size(file_, no_size)};
    return no_time || no_size ? Stamp{} : stamp;
  }

  std::filesystem::path file_;
  Stamp last_saved_ = stamp_now();
  Stamp last_seen_ = last_saved_;
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace octosph::viewer
