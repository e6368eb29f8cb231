#include "commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>
#include <vector>

#include "backend/process_limits.h"
#include "core/file.h"
#include "examples.h"
#include "octosph/error.h"
#include "progress_line.h"
#include "run/output_names.h"
#include "run/shared_run.h"
#include "scene/names.h"
#include "scene/nozzle.h"
#include "scene/scene.h"
#include "simulation/starting.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace octosph::cli {
namespace {

namespace fs = std::filesystem;

std::atomic<bool> stop_requested = false;  // A signal handler has no other way out.

// A wrapper may pass one Ctrl-C on as a second, so it takes a third to leave a step that will not end.
constexpr int INTERRUPTS_TO_QUIT = 3;
std::atomic<int> interrupts = 0;

void quit_at_once(int /*signal*/) { std::_Exit(int(ExitStatus::interrupted)); }

void request_stop(int signal) {
  if (signal == SIGINT && ++interrupts == INTERRUPTS_TO_QUIT) quit_at_once(signal);
  stop_requested = true;
  std::signal(signal, request_stop);  // Windows resets the handler.
}

void on_interrupt(void (*handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
#ifdef SIGHUP
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) std::signal(SIGHUP, handler);  // Unless under nohup.
#endif
}

std::string format_bytes(std::uint64_t bytes) {
  const double mebibytes = double(bytes) / (1024 * 1024);
  return mebibytes < 1024 ? fmt::format("{:.1f} MiB", mebibytes) : fmt::format("{:.1f} GiB", mebibytes / 1024);
}

void print_warning(const std::string& warning) { tell(fmt::format("warning: {}\n", warning)); }

void print_start(const Scene& scene, const DeviceInfo& device, const SceneReport& report, int ranks = 1) {
  const std::string to_come =
      scene.emitters.empty() ? "" : fmt::format(", and about {} from emitters,", scene::expected_emission(scene));
  tell(fmt::format("Simulating {} particles{} on the {} back end: {}{}\n", report.particles, to_come, device.backend,
                   ranks > 1 ? fmt::format("{} ranks, the first with ", ranks) : "", device.description));
}

void print_emitters(const Scene& scene) {
  if (scene.emitters.empty()) return;
  fmt::print("emitted in {:g} s: about {}\n", scene.duration, scene::expected_emission(scene));
  for (std::size_t i = 0; i < scene.emitters.size(); ++i) {
    const Emitter& emitter = scene.emitters[i];
    fmt::print("  emitters.{} ({}): about {}\n", i, emitter.material, scene::expected_emission(scene, emitter));
  }
}

void print_moving_solids(const Scene& scene) {
  const auto driven = std::ranges::count_if(scene.solids, [](const Solid& solid) { return solid.motion.has_value(); });
  const auto free = std::ranges::count_if(scene.solids, &Solid::is_free);
  if (driven + free > 0) fmt::print("moving solids: {} driven, {} free\n", driven, free);
}

std::string count_frames(std::uint64_t frames) { return fmt::format("{} frame{}", frames, frames == 1 ? "" : "s"); }

/// Unlike fmt::print it does not throw, for work that is done has not failed if its terminal is gone.
template <class... Values>
void conclude(fmt::format_string<Values...> pattern, Values&&... values) {
  std::fputs(fmt::format(pattern, std::forward<Values>(values)...).c_str(), stdout);
}

void print_plot_and_video(const fs::path& folder, bool has_plot, bool has_video) {
  if (has_plot) conclude("The probes are plotted in {}\n", (folder / runner::PROBE_PLOT_FILE).string());
  if (has_video) conclude("The video is {}\n", (folder / runner::VIDEO_FILE).string());
}

void print_profile(const RunSummary& summary) {
  const double wall_seconds = summary.wall_seconds - summary.earlier_wall_seconds;
  const auto row = [&](std::string_view label, double seconds) {
    conclude("{:<18} {:9.3f} {:5.1f} %", label, seconds, 100 * seconds / wall_seconds);
  };
  conclude("{:<18} {:>9} {:>7} {:>9} {:>10}\n", "Stage", "Seconds", "Share", "Calls", "us a call");
  double rest = wall_seconds - summary.start_seconds;
  for (const StageTime& stage : summary.profile) {
    row(stage.label, stage.seconds);
    conclude(" {:9} {:10.1f}\n", stage.calls, 1e6 * stage.seconds / double(stage.calls));
    rest -= stage.seconds;
  }
  for (const auto& [label, seconds] :
       {std::pair{"Set-up", summary.start_seconds}, std::pair{"Output and copies", rest}}) {
    row(label, seconds);
    conclude("\n");
  }
}

constexpr std::string_view SCENE_EXTENSION = ".json";

std::vector<std::string_view> example_names() {
  std::vector<std::string_view> names;
  for (const auto& [file, text] : examples()) {
    if (file.ends_with(SCENE_EXTENSION)) names.push_back(file.substr(0, file.size() - SCENE_EXTENSION.size()));
  }
  return names;
}

}  // namespace

void print_as_utf8() {
#ifdef _WIN32
  SetConsoleOutputCP(CP_UTF8);
#endif
}

FrameRange parse_frame_range(const std::string& text) {
  const auto number = [&](std::string_view digits) {
    std::uint64_t frame = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), frame);
    if (error == std::errc{} && end == digits.data() + digits.size()) return frame;
    throw InputError(fmt::format("--frames: must be a frame's number, or a range such as 10:20, not \"{}\"", text));
  };
  const std::size_t colon = text.find(':');
  if (colon == std::string::npos) return {number(text), number(text)};
  FrameRange range;
  if (colon > 0) range.first = number(text.substr(0, colon));
  if (colon + 1 < text.size()) range.last = number(text.substr(colon + 1));
  return range;
}

void handle_signals() {
  on_interrupt(quit_at_once);
#ifdef SIGXFSZ
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files is then an error like a full disk.
#endif
}

ExitStatus render_run(const fs::path& run_folder, RenderOptions options) {
  ProgressLine line;
  Output output;
  options.on_start = [&output](const Scene& scene, std::uint64_t frames) {
    on_interrupt(request_stop);
    output = scene.output;
    if (!output.images) return tell(fmt::format("Meshing {}\n", count_frames(frames)));
    tell(fmt::format("Drawing {} at {} x {} in the {} style\n", count_frames(frames), scene.output.width,
                     scene.output.height, scene::STYLE_NAMES[std::size_t(scene.output.chosen_style())]));
  };
  options.on_progress = [&](const RenderProgress& progress) { line.update(progress); };
  options.on_warning = [&](const std::string& warning) {
    line.end();
    print_warning(warning);
  };
  options.should_stop = [] { return stop_requested.load(); };
  const RenderSummary summary = render(run_folder, options);
  line.end();

  if (summary.frames == 0) {
    conclude("Interrupted. Nothing in {} was changed.\n", summary.folder.string());
  } else {
    const char* verb = output.images ? "Drew" : "Meshed";
    conclude("{} {}, which took {}.\n", summary.interrupted ? "Interrupted after" : verb, count_frames(summary.frames),
             format_duration(summary.wall_seconds));
    if (output.images) conclude("The pictures are in {}\n", (summary.folder / "images").string());
    if (!output.surface.empty()) conclude("The meshes are in {}\n", (summary.folder / "surface").string());
  }
  print_plot_and_video(summary.folder, summary.has_plot, summary.has_video);
  return stop_requested ? ExitStatus::interrupted : ExitStatus::done;
}

ExitStatus run_scene(Ranks& ranks, const Scene& scene, RunOptions options) {
#ifdef SIGPIPE
  std::signal(SIGPIPE, SIG_IGN);  // The run outlives whatever reads its progress.
#endif
  ProgressLine line;
  bool has_started = false;
  options.on_start = [&](const DeviceInfo& device, const SceneReport& report) {
    on_interrupt(request_stop);
#ifdef SIGUSR1
    // mpirun passes this one on, and kills the ranks a second after the others.
    if (ranks.are_several()) std::signal(SIGUSR1, request_stop);
#endif
    has_started = true;
    if (ranks.is_first()) print_start(scene, device, report, ranks.count());
  };
  options.on_progress = [&](const Progress& progress) { line.update(progress); };
  options.on_warning = [&](const std::string& warning) {
    line.end();
    print_warning(warning);
  };
  options.should_stop = [] { return stop_requested.load(); };
  RunSummary summary;
  constexpr std::string_view REMEDY = "{}\nOnce that is mended, go on with --resume.";
  try {
    summary = runner::run_on(ranks, scene, options);
  } catch (const InstabilityError&) {
    throw;
  } catch (const std::bad_alloc&) {
    if (!has_started) throw;
    throw Error(fmt::format(REMEDY, backend::out_of_memory()));
  } catch (const std::exception& error) {
    if (!has_started) throw;
    throw Error(fmt::format(REMEDY, error.what()));
  }
  line.end();

  if (!ranks.is_first()) return ExitStatus::done;
  if (summary.resumed_from_seconds > 0) conclude("Resumed from {:.6g} s.\n", summary.resumed_from_seconds);
  conclude("{} {:.6g} s in {} steps, which took {}.\n", summary.interrupted ? "Interrupted after" : "Simulated",
           summary.simulated_seconds, summary.statistics.steps, format_duration(summary.wall_seconds));
  if (!scene.emitters.empty() || !scene.sinks.empty() || !scene.openings.empty()) {
    conclude("{} particles were emitted and {} removed, which leaves {}.\n", summary.statistics.particles_emitted,
             summary.statistics.particles_removed, summary.statistics.particles);
  }
  if (options.backend.profile) print_profile(summary);
  conclude("The output is in {}", options.folder.string());
  if (scene.output.images) conclude(", with pictures in {}", (options.folder / "images").string());
  conclude("\n");
  print_plot_and_video(options.folder, summary.has_plot, summary.has_video);
  if (summary.interrupted && scene.output.checkpoints) conclude("Go on with --resume.\n");
  return stop_requested || summary.interrupted ? ExitStatus::interrupted : ExitStatus::done;
}

void view_source(viewer::ViewOptions options) {
  options.on_start = [](const Simulation& simulation) {
    print_start(simulation.scene(), simulation.device(), simulation.report());
    for (const std::string& warning : simulation.report().warnings) print_warning(warning);
  };
  viewer::view(options);
}

void check_scene(Ranks& ranks, const Scene& scene, const BackendOptions& options) {
  const SceneReport report = simulation::check_on(ranks, scene, options);
  if (!ranks.is_first()) return;
  fmt::print("{}: ready to run\nparticles: {}\n", scene.source.string(), report.particles);
  for (std::size_t i = 0; i < report.particles_by_fluid.size(); ++i) {
    fmt::print("  fluids.{} ({}): {}\n", i, scene.fluids[i].material, report.particles_by_fluid[i]);
  }
  fmt::print("left out: {}\n", report.left_out);
  print_emitters(scene);
  if (!scene.sinks.empty()) fmt::print("sinks: {}\n", scene.sinks.size());
  print_moving_solids(scene);
  fmt::print("memory: about {}\n", format_bytes(report.memory_bytes));
  for (const std::string& warning : report.warnings) print_warning(warning);
}

void import_file(const fs::path& from, const fs::path& to, bool overwrite) {
  for (const std::string& note : import_scene(from, to, overwrite)) print_warning(note);
  fmt::print("Wrote {0}. Simulate it with: octosph run {0}\n", to.string());
}

void list_examples() {
  for (const std::string_view name : example_names()) fmt::print("{}\n", name);
}

void write_example(std::string name) {
  if (name.ends_with(SCENE_EXTENSION)) name.resize(name.size() - SCENE_EXTENSION.size());
  if (const auto names = example_names(); std::ranges::count(names, name) == 0) {
    throw InputError(fmt::format("unknown example \"{}\"{}", name, scene::suggestion(name, names)));
  }
  auto files = examples();
  std::erase_if(files, [&](const auto& file) { return !file.first.starts_with(name + '.'); });
  for (const auto& [file, text] : files) {
    if (!fs::exists(fs::symlink_status(file))) continue;
    throw InputError(fmt::format("{}: already exists; move it away to get a fresh copy", file));
  }
  for (const auto& [file, text] : files) write_file(file, text);
  fmt::print("Wrote {0}{1}. Simulate it with: octosph run {0}{1}\n", name, SCENE_EXTENSION);
}

void list_devices() {
  for (const DeviceInfo& device : devices_of(Backend::automatic)) {
    const std::string number = device.number ? fmt::format("device {}: ", *device.number) : "";
    if (device.available) {
      fmt::print("{:<5} {}{}, {}\n", device.backend, number, device.description, format_bytes(device.memory_bytes));
    } else {
      fmt::print("{:<5} {}not available: {}\n", device.backend, number, device.description);
    }
  }
}

void print_schema() { fmt::print("{}", scene::scene_schema()); }

}  // namespace octosph::cli
