#include "viewer/live_run.h"

#include <algorithm>
#include <cmath>
#include <future>
#include <utility>

namespace octosph::viewer {
namespace {

// Makes up for a coarse timer, but lets no run race after a pause or a slow stretch.
constexpr std::chrono::milliseconds MOST_TO_CATCH_UP{100};

bool is_ready(const std::future<void>& task) {
  return task.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace

LiveRun::LiveRun(Simulation simulation)
    : simulation_(std::move(simulation)), thread_([this] {
        try {
          simulate();
        } catch (...) {
          const std::lock_guard lock(mutex_);
          failure_ = std::current_exception();
        }
      }) {}

LiveRun::~LiveRun() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void LiveRun::set_paused(bool paused) {
  const std::lock_guard lock(mutex_);
  paused_ = paused;
  changed_.notify_all();
}

std::optional<Shot> LiveRun::take_shot() {
  const std::lock_guard lock(mutex_);
  if (failure_) std::rethrow_exception(failure_);
  return std::exchange(shot_, std::nullopt);
}

void LiveRun::simulate() {
  const Scene& scene = simulation_.scene();
  const ParticleRenderer renderer(scene, build_stage_set(scene, simulation_.report().centers), simulation_.frame());
  const auto start_shading = [&] {
    return std::async(std::launch::async, [&, frame = simulation_.frame()] { shade(renderer, frame, false); });
  };
  const auto frame_number = [&] { return std::floor(simulation_.time() * scene.output.fps); };

  std::future<void> shading = start_shading();
  double shaded_number = 0;
  auto step_due = Clock::now();
  while (simulation_.time() < scene.duration) {
    if (frame_number() > shaded_number && is_ready(shading)) {
      shading.get();
      shading = start_shading();
      shaded_number = frame_number();
    }
    if (!wait_until(step_due)) return;
    const double before = simulation_.time();
    simulation_.step(scene.duration);
    step_due += std::chrono::round<Clock::duration>(std::chrono::duration<double>(simulation_.time() - before));
    step_due = std::max(step_due, Clock::now() - MOST_TO_CATCH_UP);
  }
  shading.get();
  shade(renderer, simulation_.frame(), true);
}

void LiveRun::shade(const ParticleRenderer& renderer, const Frame& frame, bool is_last) {
  Shot shot{renderer.draw(frame), frame.time, is_last};
  const std::lock_guard lock(mutex_);
  shot_ = std::move(shot);
}

bool LiveRun::wait_until(Clock::time_point time) {
  std::unique_lock lock(mutex_);
  if (Clock::now() < time) changed_.wait_until(lock, time, [&] { return stopping_; });
  changed_.wait(lock, [&] { return stopping_ || !paused_; });
  return !stopping_;
}

}  // namespace octosph::viewer
