#include "run/frame_writer.h"

#include <algorithm>
#include <utility>

#include "core/file.h"
#include "core/host_memory.h"
#include "fill/planar_scene.h"
#include "formats/mesh_files.h"
#include "formats/particle_files.h"
#include "formats/vtu.h"
#include "render/shutter.h"
#include "run/cores.h"
#include "run/output_names.h"
#include "run/stored_frames.h"
#include "scene/schedule.h"

namespace octosph::runner {
namespace {

using Format = Output::ParticleFormat;

// Beyond those being written. It holds up to two raw frames.
constexpr std::size_t WAITING_FRAMES = 1;

constexpr std::uint64_t MOST_FRAME_BYTES = std::uint64_t{4} << 30U;

// A frame being written takes two raw frames, a Frame of each, the particles' spheres, and its picture's samples.
constexpr std::uint64_t BYTES_PER_PARTICLE = 348;
constexpr std::uint64_t BYTES_PER_PIXEL = 48;
constexpr std::uint64_t BYTES_PER_PIXEL_WITH_MOVING_SOLIDS = 128;

std::shared_future<Frame> at_hand(Frame frame) {
  std::promise<Frame> promise;
  promise.set_value(std::move(frame));
  return promise.get_future();
}

}  // namespace

std::uint64_t memory_for_frames() { return std::min(host_memory_bytes() / 8, MOST_FRAME_BYTES); }

std::size_t frame_threads(const Scene& scene, std::uint64_t particles, SpareResources spare) {
  const Output& output = scene.output;
  const std::uint64_t pixel_bytes =
      std::ranges::any_of(scene.solids, rendering::moves) ? BYTES_PER_PIXEL_WITH_MOVING_SOLIDS : BYTES_PER_PIXEL;
  const std::uint64_t pixels = output.images ? std::uint64_t(output.width) * output.height : 0;
  const std::uint64_t frame_bytes = (particles + 1) * BYTES_PER_PARTICLE + pixels * pixel_bytes;
  return std::clamp<std::uint64_t>(spare.memory_bytes / frame_bytes, 1, std::max(spare.cores, 1));
}

FrameWriter::FrameWriter(Manifest& manifest, Scene scene, std::vector<Vec3> centers, std::size_t threads,
                         const BackendOptions& backend, int ranks)
    : manifest_(manifest),
      scene_(std::move(scene)),
      backend_(backend),
      ranks_(ranks),
      set_{.centers = std::move(centers)},
      last_solids_(at_hand({})),
      vtk_files_(vtk_series_in(manifest.folder(), 0, ranks)),
      pictures_(threads),
      pool_(threads, threads + WAITING_FRAMES) {
  if (writes_body_files(scene_)) set_ = rendering::build_stage_set(fill::extruded(scene_), set_.centers);
  if (!scene_.output.surface.empty()) {
    // Frames that are meshed at once share the cores.
    const int cores = backend.threads > 0 ? backend.threads : core_count();
    mesher_.emplace(scene_, set_.centers, std::max(cores / int(threads), 1));
  }
}

void FrameWriter::take_view_from(FrameMaker make_frame, int block_width) {
  renderer_ = std::async(std::launch::deferred, [this, block_width, make_frame = std::move(make_frame)]() mutable {
    Scene drawn = scene_;
    drawn.spacing *= block_width;
    return Renderer(drawn, set_.centers, *std::exchange(make_frame, nullptr)(), backend_);
  });
}

void FrameWriter::go_on_after(std::uint64_t frames, Frame last_solids) {
  last_solids_ = at_hand(std::move(last_solids));
  frames_ = frames;
  if (!writes_vtu(scene_)) return;
  vtk_files_ = vtk_series_in(manifest_.folder(), frames, ranks_);
  const scene::Schedule times{scene_.output.fps, scene_.duration};
  while (index_times_.size() < frames) index_times_.push_back(times.time(index_times_.size()));
  write_index();
}

void FrameWriter::add(double time, FrameMaker make_frame) {
  if (!renderer_.valid() && scene_.output.images) take_view_from(make_frame);
  // For motion blur, each task hands its solids to the next, which starts later.
  const auto solids = std::make_shared<std::promise<Frame>>();
  const auto earlier = scene_.output.motion_blur > 0 ? std::exchange(last_solids_, solids->get_future()) : last_solids_;
  pool_.push([this, time, make_frame = std::move(make_frame), number = frames_, renderer = renderer_, solids,
              earlier]() mutable {
    std::shared_ptr<const Frame> frame;
    try {
      frame = std::exchange(make_frame, nullptr)();
      solids->set_value(rendering::without_liquid(*frame));
    } catch (...) {
      solids->set_exception(std::current_exception());
      throw;
    }
    write(number, *frame, earlier, renderer);
    if (writes_vtu(scene_)) add_to_index(number, time);
  });
  ++frames_;
}

std::uint64_t FrameWriter::finish() {
  try {
    pool_.wait();
    pictures_.finish();
  } catch (...) {
    write_index();
    throw;
  }
  write_index();
  return frames_;
}

void FrameWriter::write_particles(std::uint64_t number, const Frame& frame) const {
  for (const Format format : scene_.output.particles) {
    write_file(manifest_.folder() / particle_file(number, format), [&](std::ostream& stream) {
      if (format == Format::vtu) formats::write_vtu(stream, frame);
      if (format == Format::csv) formats::write_csv(stream, frame);
      if (format == Format::bgeo) formats::write_bgeo(stream, frame, scene_.spacing);
    });
  }
}

void FrameWriter::write(std::uint64_t number, const Frame& frame, const std::shared_future<Frame>& earlier,
                        const LazyRenderer& renderer) {
  const std::filesystem::path& folder = manifest_.folder();
  manifest_.claim(files_of_frame(scene_, number, ranks_));
  if (ranks_ == 1) write_particles(number, frame);
  if (writes_body_files(scene_)) {
    std::map<std::uint32_t, geometry::TriangleMesh> surfaces;
    for (std::uint32_t solid = 0; solid < scene_.solids.size(); ++solid) {
      if (is_in_body_files(scene_.solids[solid])) surfaces[solid] = set_.surface_at(solid, frame);
    }
    for (std::size_t line = 0; line < set_.lines.size(); ++line) {
      surfaces[std::uint32_t(scene_.solids.size() + line)] = set_.lines[line].surface(frame.poses);
    }
    write_file(folder / body_file(number), [&](std::ostream& stream) { formats::write_vtu(stream, surfaces); });
  }
  if (mesher_) {
    const Surface surface = mesher_->mesh(frame);
    for (const Output::SurfaceFormat format : scene_.output.surface) {
      write_file(folder / surface_file(number, format),
                 [&](std::ostream& stream) { formats::write_surface(stream, surface, format); });
    }
  }
  if (scene_.output.images) {
    pictures_.add(renderer.get(), frame, earlier.get(),
                  [file = folder / image_file(number)](std::string_view png) { write_file(file, png); });
  }
}

void FrameWriter::add_to_index(std::uint64_t number, double time) {
  const std::lock_guard lock(index_mutex_);
  early_.emplace(number, time);
  while (const auto next = early_.extract(index_times_.size())) index_times_.push_back(next.mapped());
  if (Clock::now() >= index_due_) write_index();
}

void FrameWriter::write_index() {
  if (index_times_.empty()) return;
  const auto write_series = [this](std::string_view name, const auto& frame_file) {
    const auto contents = [&](std::ostream& stream) { formats::write_pvd(stream, index_times_, frame_file); };
    unless_in_use([&] { write_file(manifest_.claim(name), contents); },
                  [this](const std::string& warning) { index_warnings_.push_back(warning); });
  };
  index_warnings_.clear();
  if (ranks_ == 1) write_series(PARTICLE_INDEX_FILE, vtk_files_);
  if (writes_body_files(scene_)) write_series(BODY_INDEX_FILE, body_file);
  index_due_ = Clock::now() + INDEX_INTERVAL;
}

}  // namespace octosph::runner
