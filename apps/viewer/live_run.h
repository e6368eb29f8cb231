#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "octosph/simulation.h"
#include "render/particle_renderer.h"

namespace octosph::viewer {

struct Shot {
  Picture picture;
  double time = 0;
  bool is_last = false;
};

/// Steps a simulation in the background, no faster than real time, and shades its frames beside it. A frame that is
/// due while another is being shaded is left out.
class LiveRun {
 public:
  explicit LiveRun(Simulation simulation);
  LiveRun(const LiveRun&) = delete;
  LiveRun& operator=(const LiveRun&) = delete;

  /// Waits for the step in hand.
  ~LiveRun();

  void set_paused(bool paused);

  /// The newest picture, if there is one since the last call. Throws what the simulation threw.
  std::optional<Shot> take_shot();

 private:
  using Clock = std::chrono::steady_clock;

  void simulate();
  void shade(const ParticleRenderer& renderer, const Frame& frame, bool is_last);

  /// Waits until `time`, and then for as long as the run is paused. False if it is to stop.
  bool wait_until(Clock::time_point time);

  Simulation simulation_;
  std::mutex mutex_;
  std::condition_variable changed_;
  bool paused_ = false;
  bool stopping_ = false;
  std::optional<Shot> shot_;
  std::exception_ptr failure_;
  std::thread thread_;  // Last, so that it starts after what it uses.
};

}  // namespace octosph::viewer
