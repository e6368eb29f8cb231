#include "run/piece_writer.h"

#include <utility>

#include "core/file.h"
#include "formats/particle_files.h"
#include "formats/vtu.h"
#include "run/frame_pieces.h"
#include "run/output_names.h"
#include "run/stored_frames.h"
#include "scene/names.h"

namespace octosph::runner {

PieceWriter::PieceWriter(Ranks& ranks, std::filesystem::path folder, Manifest* manifest, const Scene& scene,
                         std::uint64_t frames)
    : ranks_(ranks),
      folder_(std::move(folder)),
      manifest_(manifest),
      scene_(scene),
      frames_(frames),
      written_(frames),
      series_(writes_vtu(scene) ? manifest : nullptr, std::string(PARTICLE_INDEX_FILE),
              vtk_series_in(folder_, ranks.is_first() ? frames : 0, ranks.count()), {scene.output.fps, scene.duration},
              frames) {
  write_index(nullptr);
}

void PieceWriter::add(const std::shared_ptr<const Frame>& piece) {
  if (manifest_ != nullptr) manifest_->claim(files_of_frame(scene_, frames_, ranks_.count()));
  // The sum also holds the other ranks back until the manifest lists their pieces.
  const std::uint64_t particles = ranks_.sum(std::uint64_t(piece->size()));
  if (!first_with_wide_ids_ && ranks_.any(!piece->wide_ids.empty())) first_with_wide_ids_ = frames_;
  if (writes_vtu(scene_)) {
    pool_.push([this, piece, file = folder_ / piece_file(frames_, ranks_.rank())] {
      write_file(file, [&](std::ostream& stream) { formats::write_vtu(stream, *piece); });
      ++written_;
    });
  }
  for (const Output::ParticleFormat format : scene_.output.particles) {
    if (format != Output::ParticleFormat::vtu) write_single_file(*piece, format, particles);
  }
  ++frames_;
}

void PieceWriter::write_single_file(const Frame& piece, Output::ParticleFormat format, std::uint64_t particles) {
  if (!ranks_.is_first()) return visit_pieces_on_first(ranks_, piece, nullptr);
  const formats::FrameInPieces frame{particles,
                                     [&](const auto& visit) { visit_pieces_on_first(ranks_, piece, visit); }};
  write_file(folder_ / particle_file(frames_, format), [&](std::ostream& stream) {
    if (format == Output::ParticleFormat::csv) formats::write_csv_pieces(stream, frame);
    if (format == Output::ParticleFormat::bgeo) formats::write_bgeo_pieces(stream, frame, scene_.spacing);
  });
}

void PieceWriter::publish(std::uint64_t frames) {
  while (series_.size() < frames) {
    series_.add([&](std::ostream& stream) {
      formats::write_pvtu(stream, scene::scalar_names(scene_),
                          first_with_wide_ids_ && series_.size() >= *first_with_wide_ids_, ranks_.count(),
                          [&](int rank) { return piece_source(series_.size(), rank); });
    });
  }
}

void PieceWriter::publish_whole_frames() {
  if (manifest_ == nullptr) return;
  wait();
  for (std::uint64_t frame = series_.size(); frame < frames_; ++frame) {
    for (int rank = 0; rank < ranks_.count(); ++rank) {
      if (std::error_code missing; !std::filesystem::exists(folder_ / piece_file(frame, rank), missing)) return;
    }
    publish(frame + 1);
    write_index(nullptr);
  }
}

void PieceWriter::write_index(const std::function<void(const std::string&)>& on_warning) {
  if (series_.size() > 0) series_.write_index(on_warning);
}

}  // namespace octosph::runner
