#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <random>

namespace octosph {

/// A new folder, which is removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder() {
    do {
      path_ = std::filesystem::temp_directory_path() / fmt::format("octosph_bench_{:08x}", std::random_device()());
    } while (!std::filesystem::create_directory(path_));
  }

  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  ~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace octosph
