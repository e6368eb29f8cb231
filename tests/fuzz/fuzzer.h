// A fuzz target is a file that includes this and defines `fuzz`. That may return or throw InputError. Anything else is
// a finding: another exception, a sanitizer's report, a hang, or too much memory.
#pragma once

#include <unistd.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "octosph/error.h"

namespace octosph {

void fuzz(std::string_view input);

/// Small, so that an input that is valid is also quick.
constexpr std::uint64_t FUZZ_PARTICLE_LIMIT = 2000;

/// For what a reader promises of its result.
inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

/// For a reader that takes a path.
class TemporaryFile {
 public:
  TemporaryFile(std::string_view bytes, const char* extension)
      : path_(std::filesystem::temp_directory_path() / ("octosph_fuzz_" + std::to_string(getpid()) + extension)) {
    require(std::ofstream(path_, std::ios::binary).write(bytes.data(), std::streamsize(bytes.size())).flush().good(),
            "the temporary folder is writable");
  }

  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  ~TemporaryFile() { unlink(path_.c_str()); }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace octosph

// NOLINTNEXTLINE(misc-definitions-in-headers): each program includes this once.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  try {
    octosph::fuzz({data, size});
  } catch (const octosph::InputError&) {
    // A refusal is as good as a result.
  }
  return 0;
}
