#include "progress_line.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace octosph::cli {
namespace {

constexpr double TERMINAL_INTERVAL = 0.2;
constexpr double LOG_INTERVAL = 10;

bool stderr_is_terminal() {
#ifdef _WIN32
  return _isatty(_fileno(stderr)) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

}  // namespace

void tell(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

std::string format_duration(double seconds) {
  const double whole = std::round(seconds);
  const double minutes = std::floor(whole / 60);
  if (minutes < 1) return fmt::format("{:.{}f} s", seconds, whole < 10 ? 1 : 0);
  if (minutes < 60) return fmt::format("{:.0f} min {:02.0f} s", minutes, std::fmod(whole, 60));
  return fmt::format("{:.0f} h {:02.0f} min", std::floor(minutes / 60), std::fmod(minutes, 60));
}

ProgressLine::ProgressLine() : is_terminal_(stderr_is_terminal()) {}

ProgressLine::~ProgressLine() { end(); }

void ProgressLine::update(const Progress& progress) {
  if (progress.wall_seconds < due_ && progress.time < progress.duration) return;
  const double speed = (progress.time - progress.start_time) / progress.wall_seconds;
  const std::string line = fmt::format("{:3.0f} %  {:#.4g} of {:g} s  {:#.3g}x real time  {:.0f} steps/s  {} left",
                                       std::floor(100 * (progress.time / progress.duration)), progress.time,
                                       progress.duration, speed, double(progress.steps) / progress.wall_seconds,
                                       format_duration((progress.duration - progress.time) / speed));
  show(line, progress.wall_seconds);
}

void ProgressLine::update(const RenderProgress& progress) {
  if (progress.drawn == 0 || (progress.wall_seconds < due_ && progress.drawn < progress.frames)) return;
  const double speed = double(progress.drawn) / progress.wall_seconds;
  show(fmt::format("{:3} %  {} of {} frames  {:.1f} frames/s  {} left", 100 * progress.drawn / progress.frames,
                   progress.drawn, progress.frames, speed,
                   format_duration(double(progress.frames - progress.drawn) / speed)),
       progress.wall_seconds);
}

void ProgressLine::show(const std::string& line, double wall_seconds) {
  due_ = wall_seconds + (is_terminal_ ? TERMINAL_INTERVAL : LOG_INTERVAL);
  if (is_terminal_) {
    width_ = std::max(width_, line.size());
    tell(fmt::format("\r{:<{}}", line, width_));
  } else {
    tell(line + '\n');
  }
}

void ProgressLine::end() {
  if (width_ > 0) std::fputc('\n', stderr);
  width_ = 0;
}

}  // namespace octosph::cli
