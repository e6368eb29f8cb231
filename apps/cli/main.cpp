#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <map>
#include <new>
#include <string>
#include <vector>

#include "backend/process_limits.h"
#include "commands.h"
#include "core/file.h"
#include "export_command.h"
#include "mpi/launch.h"
#include "octosph/error.h"

namespace octosph::cli {
namespace {

constexpr int MAX_THREADS = 1024;

/// MinGW would read a plain string as Latin-1.
std::filesystem::path as_path(const std::string& argument) { return std::u8string(argument.begin(), argument.end()); }

void add_backend_options(CLI::App& command, BackendOptions& backend, const std::string& help) {
  const std::map<std::string, Backend> backends{
      {"auto", Backend::automatic}, {"cuda", Backend::cuda}, {"d3d11", Backend::d3d11}, {"cpu", Backend::cpu}};
  command
      .add_option_function<std::string>(
          "--backend", [&backend, backends](const std::string& name) { backend.backend = backends.at(name); }, help)
      ->check(CLI::IsMember(backends));
  command
      .add_option_function<int>(
          "--device", [&backend](int number) { backend.device = number; },
          "Which GPU, by the number that `octosph devices` gives it")
      ->type_name("N");
  command.add_option("--threads", backend.threads, "Threads of the cpu back end; every core by default")
      ->type_name("N")
      ->check(CLI::Range(1, MAX_THREADS).description(""));
}

/// What `run`, `view` and `check` all take.
struct SceneArguments {
  std::string file;
  std::vector<std::string> overrides;
  BackendOptions backend;

  [[nodiscard]] Scene load() const { return Scene::load(as_path(file), overrides); }

  void add_to(CLI::App& command) {
    const std::map<std::string, TreeBuilder> trees{{"device", TreeBuilder::device}, {"host", TreeBuilder::host}};
    command.add_option("SCENE", file, "The scene file")->required();
    command.add_option("--set", overrides, "Replaces the scene's value at a dotted path, as in output.fps=10")
        ->type_name("KEY=JSON")
        ->allow_extra_args(false);
    add_backend_options(command, backend, "Where to simulate; auto, the default, takes a GPU if there is one");
    command
        .add_option_function<std::string>(
            "--tree", [this, trees](const std::string& name) { backend.tree = trees.at(name); },
            "Who builds the octree: the device, which is the default, or the host, by insertion")
        ->check(CLI::IsMember(trees));
  }
};

struct RenderArguments {
  std::string run_folder;
  RenderOptions options;

  void add_to(CLI::App& command) {
    command.add_option("DIR", run_folder, "The output folder of a run")->required();
    command.add_option("--set", options.overrides, "Changes the camera or the look, as in output.width=1920")
        ->type_name("KEY=JSON")
        ->allow_extra_args(false);
    command
        .add_option_function<std::string>(
            "--frames", [this](const std::string& text) { options.frames = parse_frame_range(text); },
            "Draws only frames A through B, or one frame")
        ->type_name("A:B");
    command
        .add_option_function<std::string>(
            "-o,--output", [this](const std::string& name) { options.folder = as_path(name); },
            "Another folder to write to; by default the run's pictures and video are replaced")
        ->type_name("OTHER_DIR");
    command.add_flag("--overwrite", options.overwrite, "Replaces earlier pictures in OTHER_DIR");
    add_backend_options(command, options.backend, "Where to draw; auto, the default, draws where the run did");
  }
};

// Returns the ranks that share the command, and leaves the options those of this one.
Ranks& join_ranks(std::unique_ptr<mpi::Launch>& launch, BackendOptions& backend) {
  if (!mpi::is_launched()) return Ranks::alone();
  launch = mpi::join_launch();
  if (!launch) {
    throw InputError(
        "this program was built without MPI, so its ranks would only be copies; start it without mpirun, or build it "
        "with ./run build");
  }
  backend = launch->own_share_of(backend);
  return *launch;
}

// What the ranks cannot share is left to the first.
bool is_spare_rank() { return mpi::is_launched() && mpi::launched_rank() != 0; }

ExitStatus dispatch(int argc, char** argv, std::unique_ptr<mpi::Launch>& launch) {
  CLI::App app("OctoSPH simulates liquids with smoothed particle hydrodynamics.", "octosph");
  app.set_version_flag("--version", "octosph " OCTOSPH_VERSION);
  app.require_subcommand(0, 1);
  app.allow_windows_style_options(false);  // Or a path that starts with a slash would be taken for one.

  SceneArguments scene;
  std::string folder = RunOptions{}.folder.string();
  bool overwrite = false;
  bool resume = false;
  bool close_at_end = false;
  std::string example;

  CLI::App* run = app.add_subcommand("run", "Simulates a scene and writes particles, probes and pictures");
  scene.add_to(*run);
  run->add_option("-o,--output", folder, "The folder to write to")->type_name("DIR")->capture_default_str();
  run->add_flag("--resume", resume, "Goes on from the last checkpoint in DIR, or starts if there is none")
      ->excludes(run->add_flag("--overwrite", overwrite, "Replaces an earlier run in DIR"));
  run->add_flag("--profile", scene.backend.profile, "Prints where the time went, by stage");
  CLI::App* view = app.add_subcommand("view", "Shows a scene live in a window, or replays the folder of a run");
  scene.add_to(*view);
  view->get_option("SCENE")->description("The scene file, or the folder of a run");
  view->add_flag("--close-at-end", close_at_end, "Closes the window after the last frame");
  CLI::App* check = app.add_subcommand("check", "Checks a scene; prints particle counts, memory and warnings");
  scene.add_to(*check);
  RenderArguments drawing;
  CLI::App* render = app.add_subcommand("render", "Draws or meshes a finished run again, without simulating");
  drawing.add_to(*render);
  CLI::App* to_usd = app.add_subcommand("export", "Writes a finished run as USD, for Blender or Houdini");
  to_usd->prefix_command()->set_help_flag();  // Python reads all of its arguments.
  std::string target;
  CLI::App* import = app.add_subcommand("import", "Writes a scene of SPlisHSPlasH's as one of ours");
  import->add_option("FILE", scene.file, "Its scene file")->required();
  import->add_option("-o,--output", target, "The scene to write")->type_name("SCENE")->required();
  import->add_flag("--overwrite", overwrite, "Replaces SCENE and the files of its fluids");
  CLI::App* create = app.add_subcommand("new", "Lists the examples, or writes one here");
  create->add_option("EXAMPLE", example, "The example to write");
  const CLI::App* devices = app.add_subcommand("devices", "Lists the back ends and their devices");
  const CLI::App* schema = app.add_subcommand("schema", "Prints a JSON Schema of scenes, for editors");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (is_spare_rank()) return ExitStatus::done;
    return app.exit(error) == 0 ? ExitStatus::done : ExitStatus::bad_input;
  }

  if (run->parsed()) {
    Ranks& ranks = join_ranks(launch, scene.backend);
    return run_scene(ranks, scene.load(),
                     {.folder = as_path(folder), .overwrite = overwrite, .backend = scene.backend, .resume = resume});
  }
  if (check->parsed()) {
    Ranks& ranks = join_ranks(launch, scene.backend);
    check_scene(ranks, scene.load(), scene.backend);
    return ExitStatus::done;
  }
  if (is_spare_rank()) return ExitStatus::done;
  if (render->parsed()) return render_run(as_path(drawing.run_folder), drawing.options);
  if (to_usd->parsed()) export_through_python({argv + 2, argv + argc});
  if (view->parsed()) {
    if (mpi::is_launched()) throw InputError("the window does not run on several ranks; start it without mpirun");
    view_source({as_path(scene.file), scene.overrides, scene.backend, close_at_end});
  } else if (import->parsed()) {
    import_file(as_path(scene.file), as_path(target), overwrite);
  } else if (create->parsed()) {
    example.empty() ? list_examples() : write_example(example);
  } else if (devices->parsed()) {
    list_devices();
  } else if (schema->parsed()) {
    print_schema();
  } else {
    std::fputs(app.help().c_str(), stderr);
    return ExitStatus::bad_input;
  }
  return ExitStatus::done;
}

int fail(mpi::Launch* launch, ExitStatus status, const char* message) {
  if (launch != nullptr) launch->fail(int(status), message);
  if (is_spare_rank()) return int(ExitStatus::done);  // Or mpirun might kill the first before it has told.
  std::fprintf(stderr, "error: %s\n", message);
  return int(status);
}

}  // namespace
}  // namespace octosph::cli

int main(int argc, char** argv) {
  using namespace octosph::cli;
  octosph::occupy_closed_streams();
  octosph::backend::share_arenas_under_limit();
  octosph::backend::shrink_stacks_under_limit();
  print_as_utf8();
  handle_signals();
  std::unique_ptr<octosph::mpi::Launch> launch;
  try {
    const ExitStatus status = dispatch(argc, argv, launch);
    if (launch) launch->finish();
    return int(status);
  } catch (const octosph::InputError& error) {
    return fail(launch.get(), ExitStatus::bad_input, error.what());
  } catch (const std::bad_alloc&) {
    return fail(launch.get(), ExitStatus::failure, octosph::backend::out_of_memory().c_str());
  } catch (const std::exception& error) {
    return fail(launch.get(), ExitStatus::failure, error.what());
  }
}
