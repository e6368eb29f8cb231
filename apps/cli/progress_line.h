#pragma once

#include <cstddef>
#include <string>

#include "octosph/run.h"

namespace octosph::cli {

/// Progress on standard error: rewritten in place on a terminal, and an occasional line in a log.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  void update(const Progress& progress);
  void update(const RenderProgress& progress);

  /// Ends the line, so that a message can follow.
  void end();

 private:
  void show(const std::string& line, double wall_seconds);

  bool is_terminal_;
  double due_ = 1;         ///< In wall seconds. The first steps say little about the speed.
  std::size_t width_ = 0;  ///< Of the unfinished line, if there is one.
};

/// To standard error. A log that is full or closed must not end a run, so this never throws for that.
void tell(const std::string& text);

/// Such as "42 s", "3 min 05 s" or "2 h 10 min".
std::string format_duration(double seconds);

}  // namespace octosph::cli
