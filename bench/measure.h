// Each figure is a ratio of two times, taken in turn.
#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <string>

#include "octosph/simulation.h"

namespace octosph {

constexpr BackendOptions CUDA{Backend::cuda};

using Work = std::function<void()>;

double seconds_for(const Work& work);

/// The median of several turns, after one to warm up.
double cost_ratio(const Work& work, const Work& baseline);

/// The same for ten steps of each.
double step_cost_ratio(Simulation& simulation, Simulation& baseline);

/// The back end under test.
struct Target {
  BackendOptions options;
  std::string prefix;  ///< Of its figures' names.
  bool slow = false;   ///< A CPU does the work, so scenes are small.
};

class Figures {
 public:
  explicit Figures(std::string only) : only_(std::move(only)) {}

  [[nodiscard]] bool wants(const std::string& name) const { return name.find(only_) != std::string::npos; }

  /// Measures and prints the figure, if it is wanted.
  void add(const std::string& name, const std::function<double()>& measure);

  /// Says why a wanted figure is left out.
  void skip(const std::string& name, const std::string& reason) const;

  [[nodiscard]] const nlohmann::ordered_json& json() const { return figures_; }

 private:
  std::string only_;
  nlohmann::ordered_json figures_;
};

}  // namespace octosph
