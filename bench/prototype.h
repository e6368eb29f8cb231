// The search of the GPU prototype, which is the yardstick for our own grid. It is not part of this project.
#pragma once

#include <filesystem>
#include <utility>

namespace octosph {

class Prototype {
 public:
  /// The folder holds the built  `search_bench`. Without one there is no prototype.
  explicit Prototype(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] bool is_missing() const { return folder_.empty(); }

  /// Its grid's seconds for each point, to rebuild and list the turned 8 M cloud.
  [[nodiscard]] double grid_cost() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace octosph
