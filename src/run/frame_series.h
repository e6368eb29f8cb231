// A file for each frame, and the index by which ParaView plays them.
#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>

#include "core/clock.h"
#include "run/manifest.h"
#include "scene/schedule.h"

namespace octosph::runner {

class FrameSeries {
 public:
  using FileName = std::function<std::string(std::uint64_t frame)>;

  /// The folder already holds `written` frames. Without a manifest it writes nothing, as on any rank but the first.
  FrameSeries(Manifest* manifest, std::string index_name, FileName file_name, scene::Schedule times,
              std::uint64_t written)
      : manifest_(manifest),
        index_name_(std::move(index_name)),
        file_name_(std::move(file_name)),
        times_(times),
        frames_(written) {}

  [[nodiscard]] std::uint64_t size() const { return frames_; }

  void add(const std::function<void(std::ostream&)>& write);

  /// `on_warning` hears if another program keeps it from being replaced.
  void write_index(const std::function<void(const std::string&)>& on_warning);

 private:
  Manifest* manifest_;
  std::string index_name_;
  FileName file_name_;
  scene::Schedule times_;
  std::uint64_t frames_;
  Clock::time_point index_due_;
};

}  // namespace octosph::runner
