// The two programs of the GPU prototype, which are the yardstick on a card. They are not part of this project.
#pragma once

#include <filesystem>
#include <string>

namespace octosph {

class Prototype {
 public:
  /// The folder holds the built `dam_break` and `search_bench`. Without one there is no prototype.
  explicit Prototype(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] bool is_missing() const { return folder_.empty(); }

  /// Wall seconds in steps, for each simulated second.
  [[nodiscard]] double dam_break_cost(double spacing, double tolerance, bool momentum, double duration) const;

  /// Its grid's seconds for each point, to rebuild and list the turned 8 M cloud.
  [[nodiscard]] double grid_cost() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace octosph
