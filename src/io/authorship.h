// Tells OctoSPH's files from those that users add to a folder under the same names, such as their own video.
#pragma once

#include <filesystem>
#include <optional>

#include "octosph/scene.h"

namespace octosph {

/// Whether a picture or video says that OctoSPH drew it.
bool bears_our_mark(const std::filesystem::path& file);

class Authorship {
 public:
  explicit Authorship(std::filesystem::path folder);

  /// Of one of `files_of_a_run`.
  [[nodiscard]] bool is_ours(const std::filesystem::path& file) const;

 private:
  std::filesystem::path folder_;
  bool holds_a_run_;
  std::optional<Scene> scene_;  ///< That run's, if it can be read.
};

/// For a file of the user's that is in the way.
[[noreturn]] void refuse_to_replace(const std::filesystem::path& file);

}  // namespace octosph
