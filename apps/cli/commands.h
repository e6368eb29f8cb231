#pragma once

#include <string>

#include "core/ranks.h"
#include "octosph/run.h"
#include "viewer/view.h"

namespace octosph::cli {

enum class ExitStatus { done = 0, failure = 1, bad_input = 2, interrupted = 130 };

/// Tells a Windows console what other terminals assume.
void print_as_utf8();

/// From `N`, or `A:B` where either may be left out. Throws InputError.
FrameRange parse_frame_range(const std::string& text);

/// Makes Ctrl-C and SIGTERM end the program at once, which is right until a run starts writing.
void handle_signals();

ExitStatus render_run(const std::filesystem::path& run_folder, RenderOptions options);
ExitStatus run_scene(Ranks& ranks, const Scene& scene, RunOptions options);
void view_source(viewer::ViewOptions options);
void check_scene(Ranks& ranks, const Scene& scene, const BackendOptions& options);
void import_file(const std::filesystem::path& from, const std::filesystem::path& to, bool overwrite);
void list_examples();
void write_example(std::string name);
void list_devices();
void print_schema();

}  // namespace octosph::cli
