#include "run/recorder.h"

#include <fmt/format.h>

#include <algorithm>

#include "backend/backends.h"
#include "run/cores.h"
#include "run/drawn_liquid.h"
#include "run/frame_pieces.h"
#include "run/interpolate.h"
#include "run/output_names.h"
#include "scene/limits.h"
#include "scene/nozzle.h"
#include "simulation/instability.h"
#include "simulation/probes.h"

namespace octosph::runner {
namespace {

namespace fs = std::filesystem;

constexpr int MOST_FRAME_CORES_BESIDE_CPU = 2;

// With the first, enough for one frame to be taken while the last is still being made.
constexpr int SPARE_RAW_FRAMES = 3;

SpareResources left_by_solver(const DeviceInfo& device, const BackendOptions& options, const Ranks& ranks) {
  const int cores = core_count() / ranks.count_on_host();
  const std::uint64_t memory = memory_for_frames();
  if (device.kind != Backend::cpu) return {std::min(cores - 1, MOST_FRAME_CORES), memory};
  return {std::min(options.threads > 0 ? cores - options.threads : 0, MOST_FRAME_CORES_BESIDE_CPU), memory};
}

FrameMaker maker_of(Frame frame) {
  return [made = std::make_shared<const Frame>(std::move(frame))] { return made; };
}

void serialize_solids(checkpoint::Archive archive, Frame& solids) {
  const auto list = [&](const std::string& name, auto& items) {
    archive.length(name + "_count", items);
    archive.each(name, items, std::identity{});
  };
  archive("run.shutter.time", solids.time);
  list("run.shutter.poses", solids.poses);
  list("run.shutter.emitter_poses", solids.emitter_poses);
  archive.length("run.shutter.mesh_count", solids.deformations);
  archive.each("run.shutter.meshes", solids.deformations, &Deformation::solid);
  for (Deformation& mesh : solids.deformations) list(fmt::format("run.shutter.vertices.{}", mesh.solid), mesh.vertices);
}

}  // namespace

void Recorded::serialize(checkpoint::Archive& archive) {
  archive("run.frames", frames);
  archive("run.body_rows", body_rows);
  archive("run.body_bytes", body_bytes);
  archive("run.probe_rows", probe_rows);
  archive("run.probe_bytes", probe_bytes);
  archive.require(double(frames) <= scene::MAX_FRAMES, "run.frames");
  archive("run.wall_seconds", wall_seconds);
  archive("run.draw_seconds", draw_seconds);
  loads.serialize(archive);
  archive.optional().length("run.field_count", fields);
  for (std::size_t index = 0; index < fields.size(); ++index)
    fields[index].serialize(archive, fmt::format("run.fields.{}", index));
  if (archive.restores() || !last_solids.poses.empty() || !last_solids.emitter_poses.empty())
    serialize_solids(archive.optional(), last_solids);
}

void Recorded::check_tables(const fs::path& folder) const {
  for (const auto& [name, bytes] : {std::pair{BODIES_FILE, body_bytes}, std::pair{PROBES_FILE, probe_bytes}}) {
    std::error_code missing;
    if (bytes > 0 && (fs::file_size(folder / name, missing) < bytes || missing)) {
      throw InputError(fmt::format("{} is missing, or shorter than it was; put it back", (folder / name).string()));
    }
  }
}

Recorder::Recorder(Ranks& ranks, const Simulation& simulation, const RunOptions& options, Manifest* manifest,
                   bool resumes)
    : ranks_(ranks),
      simulation_(simulation),
      scene_(simulation.scene()),
      folder_(options.folder),
      manifest_(manifest),
      threads_(frame_threads(scene_, simulation.report().particles + scene::expected_emission(scene_),
                             left_by_solver(simulation.device(), options.backend, ranks))),
      supply_(simulation, threads_ > 1 && !ranks.are_several() ? SPARE_RAW_FRAMES : 0, ranks) {
  if (manifest != nullptr) {
    writer_.emplace(*manifest, scene_, simulation.report().centers, threads_,
                    backend::options_for(simulation.device(), options.backend), ranks.count());
  }
  if (resumes && scene_.output.images) {
    Frame first = simulation.frame();
    if (ranks.are_several()) {
      IdRanges(ranks, first).redistribute(first);
      gather_to_draw(first);
    } else if (writer_) {
      writer_->take_view_from(maker_of(std::move(first)));
    }
  }
}

void Recorder::start(const Recorded& recorded) {
  const scene::Schedule frame_times{scene_.output.fps, scene_.duration};
  const double now = simulation_.time();
  if (manifest_ != nullptr && std::ranges::any_of(scene_.solids, rendering::moves)) {
    GrowingTable& table = body_table_.emplace(manifest_->claim(BODIES_FILE), BODY_HEADER, recorded.body_bytes);
    poses_.emplace(
        frame_times, [this] { return std::make_shared<Poses>(simulation::poses_of(simulation_)); },
        [this, &table](const Sample<Poses>& row) {
          const Poses poses = row.before ? interpolate(*row.before, *row.after, row.weight) : *row.after;
          table.append(body_rows(row.time, scene_.solids, simulation_.report().centers, poses));
        },
        recorded.body_rows, now);
  }
  if (scene_.output.images || !scene_.output.particles.empty() || !scene_.output.surface.empty()) {
    if (writer_) writer_->go_on_after(recorded.frames, recorded.last_solids);
    if (ranks_.are_several()) pieces_.emplace(ranks_, folder_, manifest_, scene_, recorded.frames);
    frames_.emplace(
        frame_times, [this] { return supply_.take_raw_frame(); },
        [this](const Sample<simulation::RawFrame>& sample) { add_frame(sample); }, recorded.frames, now);
  }
  if (!scene_.probes.empty()) {
    const std::vector<std::string> columns = simulation_.probe_columns();
    if (manifest_ != nullptr)
      probe_table_.emplace(manifest_->claim(PROBES_FILE), probe_header(columns), recorded.probe_bytes);
    LoadMeans& means = load_means_.emplace(simulation::load_columns_of(scene_), recorded.loads, now);
    rows_.emplace(
        scene::Schedule{scene_.output.probe_rate, scene_.duration},
        [this] { return std::make_shared<ProbeValues>(simulation_.probe_values()); },
        [this, &means, orientations = orientation_columns(scene_.probes, columns)](const Sample<ProbeValues>& row) {
          ProbeValues values = row.before ? interpolate(*row.before, *row.after, row.weight, orientations) : *row.after;
          means.fill(values, row.time);
          simulation::check_finite(row.time, values);
          if (probe_table_) probe_table_->append(probe_row(row.time, values));
        },
        recorded.probe_rows, now);
  }
  const sph::FieldHistory no_history;
  for (const GridFiles& files : grid_files_of(scene_)) {
    const std::size_t index = fields_.size();
    fields_.emplace_back(manifest_, scene_, files, solver_of(simulation_).field_samplers()[index], recorded.frames,
                         index < recorded.fields.size() ? recorded.fields[index] : no_history, now);
  }
  if (!scene_.output.loads.empty()) stresses_.emplace(manifest_, simulation_, recorded.frames);
}

// The first frame sets the view, at whichever spacing later ones are drawn.
FrameMaker Recorder::gather_to_draw(const Frame& piece) {
  const DrawnLiquid drawn(ranks_, scene_, ranks_.sum(std::uint64_t(piece.size())));
  FrameMaker make_frame = maker_of(drawn.on_first(piece));
  if (!scene_.output.images) return make_frame;
  if (!first_drawn_) first_drawn_ = make_frame;
  if (std::exchange(block_width_, drawn.width()) != drawn.width() && writer_)
    writer_->take_view_from(first_drawn_, drawn.width());
  return make_frame;
}

void Recorder::add_frame(const Sample<simulation::RawFrame>& sample) {
  FrameMaker make_frame = [this, sample] {
    std::shared_ptr<const Frame> frame = supply_.frame_at(sample);
    simulation::check_finite(*frame);
    return frame;
  };
  if (pieces_) {
    // Only this thread may send messages, so the frame cannot be made in the background.
    const std::shared_ptr<const Frame> piece = make_frame();
    pieces_->add(piece);
    make_frame = gather_to_draw(*piece);
  }
  if (writer_) writer_->add(sample.time, std::move(make_frame));
}

void Recorder::before_step(double end) {
  if (frames_) frames_->before_step(end);
  if (poses_) poses_->before_step(end);
  if (rows_) rows_->before_step(end);
  for (FieldWriter& field : fields_) field.before_step(end);
  if (stresses_) stresses_->before_step(end);
}

void Recorder::after_step() {
  if (frames_) frames_->after_step(simulation_.time());
  if (poses_) poses_->after_step(simulation_.time());
  for (FieldWriter& field : fields_) field.after_step(simulation_.time());
  if (stresses_) stresses_->after_step(simulation_.time());
  if (!rows_ || !load_means_) return;
  load_means_->begin_step(simulation::read_loads(scene_, solver_of(simulation_)));
  rows_->after_step(simulation_.time());
  load_means_->reach(simulation_.time());
}

void Recorder::publish(std::uint64_t frames) {
  if (pieces_) pieces_->publish(frames);
}

Recorded Recorder::finish() {
  if (pieces_) {
    pieces_->wait();
    publish(std::ranges::min(ranks_.gather(pieces_written())));
  }
  return finish_own_files();
}

Recorded Recorder::finish_own_files() {
  Recorded recorded{.frames = writer_ ? writer_->finish() : 0,
                    .body_rows = poses_ ? poses_->count() : 0,
                    .body_bytes = body_table_ ? body_table_->sync() : 0,
                    .probe_rows = rows_ ? rows_->count() : 0,
                    .probe_bytes = probe_table_ ? probe_table_->sync() : 0,
                    .loads = load_means_ ? load_means_->unwritten() : UnwrittenLoads{}};
  if (writer_) {
    recorded.last_solids = writer_->last_solids();
    warnings_ = writer_->index_warnings();
  }
  const auto warn = [this](const std::string& warning) { warnings_.push_back(warning); };
  if (pieces_) pieces_->write_index(warn);
  for (FieldWriter& field : fields_) {
    recorded.fields.push_back(field.finish(warn));
    recorded.frames = std::max(recorded.frames, field.frames());
  }
  if (stresses_) {
    stresses_->finish(warn);
    recorded.frames = std::max(recorded.frames, stresses_->frames());
  }
  if (pieces_) pieces_->publish_whole_frames();
  return recorded;
}

}  // namespace octosph::runner
