#include "io/frame_writer.h"

#include <algorithm>
#include <utility>

#include "geometry/layout.h"
#include "io/csv.h"
#include "io/file.h"
#include "io/interpolate.h"
#include "io/output_folder.h"
#include "render/png.h"

namespace octosph {
namespace {

// Each holds up to two copies of the particles.
constexpr std::size_t QUEUED_FRAMES = 3;

// Rewriting the index for every one of many quick frames would take quadratic time.
constexpr std::chrono::seconds INDEX_INTERVAL{1};

}  // namespace

FrameWriter::FrameWriter(std::filesystem::path folder, Scene scene)
    : folder_(std::move(folder)), scene_(std::move(scene)), worker_(QUEUED_FRAMES) {}

void FrameWriter::add(const Sample<Frame>& sample) {
  worker_.push([this, sample] {
    if (sample.before) {
      write(interpolate(*sample.before, *sample.after, sample.weight, scene_.periodic), sample.time);
    } else {
      write(*sample.after, sample.time);
    }
  });
}

std::uint64_t FrameWriter::finish() {
  try {
    worker_.wait();
  } catch (...) {
    write_index();
    throw;
  }
  write_index();
  return frames_;
}

void FrameWriter::write(const Frame& frame, double time) {
  using Format = Output::ParticleFormat;
  const auto wanted = [&](Format format) { return std::ranges::count(scene_.output.particles, format) > 0; };
  if (wanted(Format::vtu)) {
    const std::string file = particle_file(frames_, Format::vtu);
    write_file(folder_ / file, [&](std::ostream& stream) { write_vtu(stream, frame); });
    index_.push_back({time, file});
    if (std::chrono::steady_clock::now() >= index_due_) write_index();
  }
  if (wanted(Format::csv)) {
    write_file(folder_ / particle_file(frames_, Format::csv), [&](std::ostream& stream) { write_csv(stream, frame); });
  }
  if (scene_.output.images) {
    if (!renderer_) renderer_.emplace(scene_, solid_surfaces(scene_), frame);
    const auto png = encode_png(renderer_->draw(frame));
    write_file(folder_ / image_file(frames_), as_characters(std::as_bytes(std::span(png))));
  }
  ++frames_;
}

void FrameWriter::write_index() {
  if (index_.empty()) return;
  write_file(folder_ / PARTICLE_INDEX_FILE, [&](std::ostream& stream) { write_pvd(stream, index_); });
  index_due_ = std::chrono::steady_clock::now() + INDEX_INTERVAL;
}

}  // namespace octosph
