#include "octosph/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <thread>

#include "core/clock.h"
#include "io/csv.h"
#include "io/file.h"
#include "io/frame_supply.h"
#include "io/frame_writer.h"
#include "io/interpolate.h"
#include "io/output_folder.h"
#include "io/sampler.h"
#include "io/summary.h"
#include "io/video.h"
#include "octosph/error.h"
#include "scene/emission.h"

namespace octosph {
namespace {

using Poses = std::vector<Pose>;
using ProbeValues = std::vector<double>;

constexpr int MOST_FRAME_CORES_BESIDE_CPU = 2;

// With the first, enough for one frame to be taken while the last is still being made.
constexpr int SPARE_SNAPSHOTS = 3;

SpareResources left_by_solver(const DeviceInfo& device, const BackendOptions& options) {
  const auto cores = int(std::thread::hardware_concurrency());
  const std::uint64_t memory = memory_for_frames();
  if (device.backend != "cpu") return {std::min(cores - 1, MOST_FRAME_CORES), memory};
  return {std::min(options.threads > 0 ? cores - options.threads : 0, MOST_FRAME_CORES_BESIDE_CPU), memory};
}

void warn(const RunOptions& options, const std::string& warning) {
  if (options.on_warning) options.on_warning(warning);
}

void report_start(const Simulation& simulation, const RunOptions& options) {
  const SceneReport& report = simulation.report();
  if (options.on_start) options.on_start(simulation.device(), report);
  for (const std::string& warning : report.warnings) warn(options, warning);
  if (report.left_out > 0) {
    warn(options, fmt::format("{} particles were left out: they lay inside a solid, over earlier liquid, or outside "
                              "their container, the bounds or a period, or did not fit a closed container",
                              report.left_out));
  }
}

void report_end(const Scene& scene, const Statistics& statistics, const RunOptions& options) {
  if (statistics.particles_removed > 0 && scene.sinks.empty()) {
    warn(options, fmt::format("{} particles left the bounds and were removed", statistics.particles_removed));
  }
  if (statistics.unconverged_steps > 0) {
    warn(options, fmt::format("{} of {} steps missed solver.tolerance; the worst mean density error was {:.3g}",
                              statistics.unconverged_steps, statistics.steps, statistics.max_density_error));
  }
}

/// Steps until the scene's duration or a request to stop.
void simulate(Simulation& simulation, FrameSupply& supply, FrameWriter& frame_writer, const RunOptions& options) {
  const Scene& scene = simulation.scene();
  const Schedule frame_times{scene.output.fps, scene.duration};
  std::optional<BodyTable> bodies;
  std::optional<Sampler<Poses>> poses;
  if (std::ranges::any_of(scene.solids, moves)) {
    bodies.emplace(options.folder / BODIES_FILE, scene.solids, simulation.report().centers);
    poses.emplace(
        frame_times, [&] { return std::make_shared<Poses>(poses_of(simulation)); },
        [&file = *bodies](const Sample<Poses>& row) {
          file.add_rows(row.time, row.before ? interpolate(*row.before, *row.after, row.weight) : *row.after);
        });
  }
  std::optional<Sampler<Snapshot>> frames;
  if (scene.output.images || !scene.output.particles.empty() || !scene.output.surface.empty()) {
    frames.emplace(
        frame_times, [&] { return supply.take_snapshot(); },
        [&](const Sample<Snapshot>& sample) {
          frame_writer.add(sample.time, [&supply, sample] { return supply.frame_at(sample); });
        });
  }
  std::optional<ProbeTable> table;
  std::optional<Sampler<ProbeValues>> rows;
  if (!scene.probes.empty()) {
    const std::vector<std::string> columns = simulation.probe_columns();
    table.emplace(options.folder / PROBES_FILE, columns);
    rows.emplace(
        Schedule{scene.output.probe_rate, scene.duration},
        [&] { return std::make_shared<ProbeValues>(simulation.probe_values()); },
        [&file = *table, orientations = orientation_columns(scene.probes, columns)](const Sample<ProbeValues>& row) {
          file.add_row(row.time,
                       row.before ? interpolate(*row.before, *row.after, row.weight, orientations) : *row.after);
        });
  }

  const auto start = Clock::now();
  bool converged = true;
  while (simulation.time() < scene.duration && !(options.should_stop && options.should_stop())) {
    const double end = simulation.next_time(scene.duration);
    if (frames) frames->before_step(end);
    if (poses) poses->before_step(end);
    if (rows) rows->before_step(end);
    simulation.step(scene.duration);
    if (frames) frames->after_step(simulation.time());
    if (poses) poses->after_step(simulation.time());
    if (rows) rows->after_step(simulation.time());

    const Statistics statistics = simulation.statistics();
    if (converged && statistics.unconverged_steps > 0) {
      converged = false;
      warn(options,
           fmt::format("the step to {:.6g} s missed solver.tolerance within solver.max_iterations", simulation.time()));
    }
    if (options.on_progress) {
      options.on_progress({simulation.time(), scene.duration, seconds_since(start), statistics.steps});
    }
  }
}

}  // namespace

RunSummary run(const Scene& scene, const RunOptions& options) {
  const auto start = Clock::now();
  const OutputFolder folder(options.folder, scene, options.overwrite);
  Simulation simulation(scene, options.backend);
  report_start(simulation, options);
  folder.prepare();

  const SpareResources spare = left_by_solver(simulation.device(), options.backend);
  const SceneReport& report = simulation.report();
  const std::size_t threads = frame_threads(scene, report.particles + expected_emission(scene), spare);
  FrameSupply supply(simulation, threads > 1 ? SPARE_SNAPSHOTS : 0);
  FrameWriter frame_writer(options.folder, scene, report.centers, threads, options.backend);
  const double start_seconds = seconds_since(start);
  try {
    simulate(simulation, supply, frame_writer, options);
  } catch (...) {
    try {
      frame_writer.finish();
    } catch (const Error&) {
      // The first failure is the one to report.
    }
    throw;
  }

  RunSummary summary;
  summary.frames = frame_writer.finish();
  summary.draw_seconds = frame_writer.draw_seconds();
  if (scene.output.images && !scene.probes.empty()) {
    write_png(options.folder / PROBE_PLOT_FILE, plot_probe_table(options.folder / PROBES_FILE, scene.probes));
  }
  summary.has_video =
      scene.output.images && scene.output.video &&
      write_video({options.folder, 0, summary.frames, scene.output.fps, options.backend.threads}, options.on_warning);
  summary.device = simulation.device();
  summary.tree = options.backend.tree;
  summary.start = simulation.report();
  summary.statistics = simulation.statistics();
  summary.simulated_seconds = simulation.time();
  summary.state_hash = simulation.state_hash();
  summary.interrupted = simulation.time() < scene.duration;
  summary.start_seconds = start_seconds;
  summary.profile = simulation.profile();
  summary.wall_seconds = seconds_since(start);
  write_file(options.folder / SUMMARY_FILE, summary_json(summary));
  report_end(scene, summary.statistics, options);
  return summary;
}

}  // namespace octosph
