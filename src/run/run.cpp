#include "octosph/run.h"

#include <fmt/format.h>

#include <optional>

#include "core/clock.h"
#include "core/file.h"
#include "core/input_file.h"
#include "formats/scene_files.h"
#include "octosph/error.h"
#include "run/agreement.h"
#include "run/checkpoints.h"
#include "run/output_folder.h"
#include "run/recorder.h"
#include "run/shared_run.h"
#include "run/sharing_meter.h"
#include "run/stored_frames.h"
#include "run/summary.h"
#include "run/video.h"
#include "scene/identity.h"
#include "simulation/starting.h"

namespace octosph::runner {
namespace {

void warn(const RunOptions& options, const std::string& warning) {
  if (options.on_warning) options.on_warning(warning);
}

void report_start(const Simulation& simulation, const RunOptions& options) {
  const SceneReport& report = simulation.report();
  if (options.on_start) options.on_start(simulation.device(), report);
  for (const std::string& warning : report.warnings) warn(options, warning);
  if (report.left_out > 0) {
    warn(options, fmt::format("{} particles were left out: they lay inside a solid or a hull, under ground, over "
                              "earlier liquid, or outside "
                              "their container, the bounds or a period, or did not fit a closed container",
                              report.left_out));
  }
}

void report_step(const Simulation& simulation, const Statistics& earlier, const RunOptions& options) {
  const Statistics now = simulation.statistics();
  if (earlier.unconverged_steps == 0 && now.unconverged_steps > 0) {
    warn(options,
         fmt::format("the step to {:.6g} s missed solver.tolerance within solver.max_iterations", simulation.time()));
  }
  if (earlier.retried_steps == 0 && now.retried_steps > 0) {
    warn(options, fmt::format("the step to {:.6g} s failed, and was taken again shorter{}", simulation.time(),
                              simulation.scene().solver.fixed_step ? "; solver.fixed_step is now only a limit" : ""));
  }
}

void report_end(const Scene& scene, const Statistics& statistics, const RunOptions& options) {
  if (statistics.particles_removed > 0 && scene.sinks.empty() && scene.openings.empty()) {
    warn(options, fmt::format("{} particles left the bounds and were removed", statistics.particles_removed));
  }
  if (statistics.unconverged_steps > 0) {
    warn(options, fmt::format("{} of {} steps missed solver.tolerance; the worst mean density error was {:.3g}",
                              statistics.unconverged_steps, statistics.steps, statistics.max_density_error));
  }
}

OutputFolder::Earlier fate_of_earlier_run(const RunOptions& options) {
  if (options.resume && options.overwrite) throw InputError("a run cannot both resume and overwrite");
  using Earlier = OutputFolder::Earlier;
  return options.resume ? Earlier::resumed : options.overwrite ? Earlier::replaced : Earlier::refused;
}

// Before the scene is set up, which may take long.
std::optional<NumberedCheckpoint> checkpoint_to_resume(const Ranks& ranks, const Scene& scene, OutputFolder& folder,
                                                       const RunOptions& options) {
  if (!options.resume) return std::nullopt;
  scene.validate();
  auto last =
      last_whole_checkpoint(ranks, folder.manifest(), [&](const std::string& warning) { warn(options, warning); });
  if (last) {
    const std::string identity = scene::identity_of(scene, formats::digests_of_files(scene));
    concerning(last->file,
               [&] { scene::check_same_scene(last->contents, identity, scene::Compared::motion_and_output); });
  } else if (folder.check_earlier_scene()) {
    warn(options, "the earlier run has no checkpoint, so it starts again");
  }
  return last;
}

class Run {
 public:
  /// Only the first rank has a `folder`.
  Run(Ranks& ranks, const Scene& scene, const RunOptions& options, OutputFolder* folder,
      std::optional<NumberedCheckpoint> last, Clock::time_point start)
      : ranks_(ranks),
        scene_(scene),
        options_(options),
        manifest_(folder != nullptr ? &folder->manifest() : nullptr),
        start_(start),
        simulation_(start_simulation(scene, options.backend,
                                     {.checkpoint = last ? &last->contents : nullptr, .ranks = &ranks})),
        recorder_(ranks, simulation_, options, manifest_, last.has_value()),
        last_checkpoint_(last ? last->number : 0) {
    if (last) concerning(last->file, [&] { restore(last->contents); });
    if (folder != nullptr) folder->check_nothing_in_the_way(earlier_.frames);
    report_start(simulation_, options);
    ranks.barrier();  // Nothing is removed until every rank has got this far.
  }

  [[nodiscard]] OutputFolder::Kept kept() const {
    return {.frames = earlier_.frames,
            .checkpoint = last_checkpoint_,
            .is_finished = simulation_.time() == scene_.duration};
  }

  /// Steps until the scene's duration or a request to stop.
  RunSummary simulate() {
    RunSummary summary;
    summary.resumed_from_seconds = simulation_.time();
    summary.earlier_wall_seconds = earlier_.wall_seconds;
    summary.start_seconds = seconds_since(start_);
    try {
      recorder_.start(earlier_);
      earlier_.fields = {};  // They may be large.
      take_steps();
      summary.frames = recorder_.finish().frames;
    } catch (...) {
      try {
        recorder_.finish_own_files();
      } catch (const std::exception&) {
        // The first failure is the one to report.
      }
      throw;
    }
    for (const std::string& warning : recorder_.index_warnings()) warn(options_, warning);
    summary.draw_seconds = draw_seconds();
    summary.device = simulation_.device();
    summary.tree = options_.backend.tree;
    summary.start = simulation_.report();
    summary.statistics = simulation_.statistics();
    summary.statistics.peak_memory_bytes = ranks_.maximum(summary.statistics.peak_memory_bytes);
    summary.ranks = ranks_.count();
    summary.sharing = meter_.sharing();
    summary.simulated_seconds = simulation_.time();
    summary.state_hash = simulation_.state_hash();
    summary.interrupted = simulation_.time() < scene_.duration;
    summary.profile = simulation_.profile();
    return summary;
  }

  [[nodiscard]] double wall_seconds() const { return earlier_.wall_seconds + seconds_since(start_); }

 private:
  [[nodiscard]] double draw_seconds() const { return earlier_.draw_seconds + recorder_.draw_seconds(); }

  void restore(const checkpoint::Checkpoint& checkpoint) {
    checkpoint::Archive archive = checkpoint::Archive::restoring_from(checkpoint);
    earlier_.serialize(archive);
    serialize(simulation_, archive);
    if (ranks_.is_first()) check_earlier_files();
  }

  void check_earlier_files() const {
    // It may have gone on with checkpoints turned off.
    const double reached = std::max(simulation_.time(), time_in_summary(options_.folder / SUMMARY_FILE));
    if (reached > scene_.duration) {
      throw InputError(
          fmt::format("the run has reached {} s, which is past a duration of {} s", reached, scene_.duration));
    }
    earlier_.check_tables(options_.folder);
    warn_of_missing_frames();
  }

  void warn_of_missing_frames() const {
    for (std::uint64_t frame = 0; frame < earlier_.frames; ++frame) {
      if (const auto name = missing_file_of_frame(options_.folder, scene_, frame)) {
        warn(options_, fmt::format("earlier frames are missing, and will not be made again; the first is {}",
                                   (options_.folder / *name).string()));
        return;
      }
    }
  }

  void take_steps() {
    CheckpointWriter checkpoints(ranks_, manifest_, scene_.output, last_checkpoint_);
    const auto start = Clock::now();
    const double first_time = simulation_.time();
    const std::uint64_t first_steps = simulation_.statistics().steps;
    bool has_stepped = false;
    bool has_drawn_blocks = false;
    while (true) {
      const RunStatus status = agree_on(ranks_, own_status(has_stepped && checkpoints.is_due()));
      if (status.stops) break;
      recorder_.publish(status.pieces_written);
      if (status.saves) save(checkpoints);
      const Statistics earlier = simulation_.statistics();
      recorder_.before_step(status.next_time);
      meter_.before_step();
      simulation_.step(scene_.duration);
      meter_.after_step();
      recorder_.after_step();
      report_step(simulation_, earlier, options_);
      if (recorder_.draws_blocks() && !std::exchange(has_drawn_blocks, true))
        warn(options_, "there are too many particles for one rank to draw, so the pictures have a coarser spacing");
      if (options_.on_progress) {
        options_.on_progress({.time = simulation_.time(),
                              .duration = scene_.duration,
                              .wall_seconds = seconds_since(start),
                              .steps = earlier.steps + 1 - first_steps,
                              .start_time = first_time});
      }
      has_stepped = true;
    }
    if (has_stepped || last_checkpoint_ == 0) save(checkpoints);
  }

  [[nodiscard]] RunStatus own_status(bool is_checkpoint_due) const {
    return {.time = simulation_.time(),
            .next_time = simulation_.next_time(scene_.duration),
            .pieces_written = recorder_.pieces_written(),
            .stops = simulation_.time() >= scene_.duration || (options_.should_stop && options_.should_stop()),
            .saves = is_checkpoint_due};
  }

  // A checkpoint vouches for the frames and rows before it, so it waits for them.
  void save(CheckpointWriter& checkpoints) {
    Recorded state = recorder_.finish();
    state.wall_seconds = wall_seconds();
    state.draw_seconds = draw_seconds();
    checkpoints.write([&] {
      checkpoint::Checkpoint checkpoint;
      checkpoint::Archive archive = checkpoint::Archive::saving_to(checkpoint);
      state.serialize(archive);
      serialize(simulation_, archive);
      return checkpoint;
    });
  }

  Ranks& ranks_;
  const Scene& scene_;
  const RunOptions& options_;
  Manifest* manifest_;
  Clock::time_point start_;
  Simulation simulation_;
  SharingMeter meter_{simulation_};
  Recorder recorder_;
  std::uint64_t last_checkpoint_;
  Recorded earlier_;
};

RunSummary run_on_other_rank(Ranks& ranks, const Scene& scene, RunOptions options) {
  const auto start = Clock::now();
  options.on_progress = nullptr;
  options.on_warning = nullptr;
  Run run(ranks, scene, options, nullptr, share_checkpoint(ranks, options.folder, std::nullopt), start);
  return run.simulate();
}

RunSummary run_on_first_rank(Ranks& ranks, const Scene& scene, const RunOptions& options) {
  const auto start = Clock::now();
  OutputFolder folder(options.folder, scene, fate_of_earlier_run(options));
  Manifest& manifest = folder.manifest();
  Run run(ranks, scene, options, &folder,
          share_checkpoint(ranks, options.folder, checkpoint_to_resume(ranks, scene, folder, options)), start);
  folder.prepare(run.kept());
  if (options.overwrite && !manifest.users_files().empty()) {
    warn(options, fmt::format("files that the earlier run did not write are kept, such as {}",
                              (options.folder / manifest.users_files().front()).string()));
  }
  RunSummary summary = run.simulate();
  const auto write_summary = [&] {
    summary.wall_seconds = run.wall_seconds();
    write_file(manifest.claim(SUMMARY_FILE), summary_json(summary));
  };
  unless_in_use(write_summary, nullptr);  // The steps are done, whatever becomes of the video.
  report_end(scene, summary.statistics, options);

  if (writes(scene, std::string(PROBE_PLOT_FILE)) && manifest.may_replace(PROBE_PLOT_FILE, options.on_warning)) {
    const Picture plot = plot_probe_table(options.folder / PROBES_FILE, scene);
    summary.has_plot = unless_in_use([&] { write_png(manifest.claim(PROBE_PLOT_FILE), plot); }, options.on_warning);
  }
  const VideoJob video{.frames = summary.frames, .fps = scene.output.fps, .threads = options.backend.threads};
  summary.has_video = scene.output.images && scene.output.video &&
                      write_video(manifest, video, options.on_warning, options.should_stop);
  unless_in_use(write_summary, options.on_warning);
  return summary;
}

}  // namespace

RunSummary run_on(Ranks& ranks, const Scene& scene, const RunOptions& options) {
  if (ranks.are_several()) check_same_run(ranks, scene, options);
  return ranks.is_first() ? run_on_first_rank(ranks, scene, options) : run_on_other_rank(ranks, scene, options);
}

}  // namespace octosph::runner

octosph::RunSummary octosph::run(const Scene& scene, const RunOptions& options) {
  return runner::run_on(Ranks::alone(), scene, options);
}
