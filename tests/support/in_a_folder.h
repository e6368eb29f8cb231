#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <set>
#include <sstream>
#include <string>

namespace octosph {

struct ScratchFolder {
  ScratchFolder() { EXPECT_TRUE(std::filesystem::create_directory(folder)); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  [[nodiscard]] std::string contents(const std::string& name) const {
    std::ostringstream text;
    text << std::ifstream(folder / name, std::ios::binary).rdbuf();
    return text.str();
  }

  [[nodiscard]] std::set<std::string> files() const {
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (!entry.is_directory()) names.insert(entry.path().lexically_relative(folder).generic_string());
    }
    return names;
  }

  const std::filesystem::path folder =
      std::filesystem::temp_directory_path() / ("octosph-test-" + std::to_string(std::random_device()()));
};

/// A test with an empty folder of its own.
class InAFolder : public testing::Test, public ScratchFolder {};

}  // namespace octosph
