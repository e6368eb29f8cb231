#include "run/summary.h"

#include <fstream>
#include <nlohmann/json.hpp>

namespace octosph::runner {

std::string summary_json(const RunSummary& summary) {
  const Statistics& statistics = summary.statistics;
  nlohmann::ordered_json json;
  json["backend"] = summary.device.backend;
  json["device"] = summary.device.description;
  json["ranks"] = summary.ranks;
  if (summary.ranks > 1) {
    json["sharing"] = {{"imbalance", summary.sharing.imbalance},
                       {"messages_per_step", summary.sharing.messages_per_step},
                       {"bytes_per_step", summary.sharing.bytes_per_step},
                       {"collectives_per_step", summary.sharing.collectives_per_step}};
  }
  json["particles_start"] = summary.start.particles;
  json["particles_end"] = statistics.particles;
  json["particles_left_out"] = summary.start.left_out;
  json["particles_emitted"] = statistics.particles_emitted;
  json["particles_removed"] = statistics.particles_removed;
  json["steps"] = statistics.steps;
  json["unconverged_steps"] = statistics.unconverged_steps;
  json["retried_steps"] = statistics.retried_steps;
  json["frames"] = summary.frames;
  json["simulated_s"] = summary.simulated_seconds;
  json["wall_s"] = summary.wall_seconds;
  json["solver_s"] = statistics.solver_seconds;
  json["draw_s"] = summary.draw_seconds;
  json["mean_iterations"] = statistics.mean_iterations;
  json["max_density_error"] = statistics.max_density_error;
  json["sealed"] = statistics.sealed;
  json["peak_memory_bytes"] = statistics.peak_memory_bytes;
  json["state_hash"] = summary.state_hash;
  json["tree"] = summary.tree == TreeBuilder::host ? "host" : "device";
  json["tree_nodes"] = statistics.tree_nodes;
  json["tree_builds"] = statistics.tree_builds;
  json["resumed_from_s"] = summary.resumed_from_seconds;
  json["interrupted"] = summary.interrupted;
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + '\n';
}

std::string backend_in_summary(const std::filesystem::path& file) {
  const auto json = nlohmann::ordered_json::parse(std::ifstream(file), nullptr, false);
  const auto backend = json.find("backend");
  return backend != json.end() && backend->is_string() ? backend->get<std::string>() : "";
}

double time_in_summary(const std::filesystem::path& file) {
  const auto json = nlohmann::ordered_json::parse(std::ifstream(file), nullptr, false);
  const auto time = json.find("simulated_s");
  return time != json.end() && time->is_number() ? time->get<double>() : 0;
}

}  // namespace octosph::runner
