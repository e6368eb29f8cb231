#include "run/run_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "bodies/mass.h"
#include "core/fields.h"
#include "core/input_file.h"
#include "fill/layout.h"
#include "fill/planar_scene.h"
#include "formats/particle_files.h"
#include "formats/pvtu.h"
#include "formats/vtu.h"
#include "octosph/error.h"
#include "render/stage_set.h"
#include "run/output_names.h"
#include "run/stored_frames.h"
#include "scene/csv_reader.h"
#include "scene/moving_parts.h"
#include "scene/problem.h"
#include "scene/schedule.h"

namespace octosph::runner {
namespace {

namespace fs = std::filesystem;
using Format = Output::ParticleFormat;

bool is_there(const fs::path& path) {
  std::error_code unreachable;
  return fs::exists(path, unreachable);
}

Scene load_resolved_scene(const fs::path& folder) {
  if (folder.empty()) throw InputError("the run's folder has an empty name");
  if (is_there(folder / RESOLVED_SCENE_FILE)) return Scene::load(folder / RESOLVED_SCENE_FILE);
  if (!is_there(folder)) throw InputError(fmt::format("{}: there is no such folder", folder.string()));
  throw InputError(
      fmt::format("{}: is not the output folder of a run: it has no {}", folder.string(), RESOLVED_SCENE_FILE));
}

/// Binary data has no checksum, and what draws a frame trusts its numbers.
void check_particles(const Frame& frame, const Scene& scene) {
  for_each_field(frame, [&]<class Array>(const FieldInfo& field, const Array& values) {
    double largest = COMPONENTS_IN<Array> > 1 ? scene::LARGEST_NUMBER : std::numeric_limits<float>::max();
    if (field.key == ParticleField::materials) largest = double(scene.materials.size()) - 1;
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (int part = 0; part < COMPONENTS_IN<Array>; ++part) {
        if (std::abs(double(component(values[i], part))) <= largest) continue;
        throw InputError(fmt::format("the file is damaged: point {} has an impossible {}", i, field.name));
      }
    }
  });
}

}  // namespace

RunReader::RunReader(fs::path folder) : folder_(std::move(folder)), scene_(load_resolved_scene(folder_)) {
  find_frames();
  const Scene solved = fill::extruded(scene_);
  const std::vector<geometry::TriangleMesh> surfaces = fill::solid_surfaces(solved);
  for (std::size_t solid = 0; solid < scene_.solids.size(); ++solid) {
    centers_.push_back(bodies::mass_properties(solved, solid, surfaces[solid]).center);
    if (rendering::moves(scene_.solids[solid])) moving_solids_.push_back(solid);
  }
  deforming_ = bodies::deforming_meshes(solved, surfaces);
  if (std::ranges::any_of(solved.emitters, scene::can_move)) mounts_ = bodies::nozzle_mounts(solved, centers_);
  if (!moving_solids_.empty()) concerning(folder_ / BODIES_FILE, [&] { read_poses(); });
}

double RunReader::time(std::size_t number) const {
  return scene::Schedule{scene_.output.fps, scene_.duration}.time(number);
}

void RunReader::check_has_frame(std::size_t number) const {
  if (number < size_) return;
  throw InputError(fmt::format("{}: has frames 0 to {}, and no frame {}", folder_.string(), size_ - 1, number));
}

fs::path RunReader::file_of(std::size_t number) const {
  return folder_ / (format_ == Format::vtu ? vtk_file_in(folder_, number) : particle_file(number, format_));
}

Frame RunReader::frame(std::size_t number) const {
  check_has_frame(number);
  const fs::path file = file_of(number);
  Frame frame;
  concerning(file, [&] {
    frame = formats::is_pvtu(file)   ? formats::read_pvtu_frame(file)
            : format_ == Format::vtu ? formats::read_vtu_frame(read_input_file(file))
                                     : formats::read_csv_frame(read_input_file(file));
    check_particles(frame, scene_);
  });
  frame.time = time(number);
  for (const Vec3 center : centers_) frame.poses.push_back({center});
  std::size_t row = number * moving_solids_.size();
  for (const std::size_t solid : moving_solids_) frame.poses[solid] = moving_poses_[row++];
  for (const bodies::DeformingMesh& mesh : deforming_)
    frame.deformations.push_back({mesh.solid(), mesh.vertices_at(frame.time)});
  for (const bodies::NozzleMount& mount : mounts_) {
    const std::optional<std::size_t> carrier = mount.carrier();
    frame.emitter_poses.push_back(mount.pose_at(frame.time, carrier ? frame.poses[*carrier] : Pose{}));
  }
  return frame;
}

void RunReader::find_frames() {
  // Frames finish out of order, so a run that was killed may have a gap. In one that ended, a gap is damage.
  const bool has_ended = is_there(folder_ / SUMMARY_FILE);
  const auto is_written = [&](Format format) { return std::ranges::count(scene_.output.particles, format) > 0; };
  const double scheduled = scene::Schedule{scene_.output.fps, scene_.duration}.count();
  for (const Format format : {Format::vtu, Format::csv}) {
    if (!is_written(format)) continue;  // Such files would be the user's.
    format_ = format;
    for (std::size_t number = 0; double(number) < scheduled && (has_ended || number == size_); ++number) {
      if (is_there(file_of(number))) size_ = number + 1;
    }
    if (size_ > 0) return;
  }
  const bool is_readable = is_written(Format::vtu) || is_written(Format::csv);
  throw InputError(fmt::format("{}: has no particle files in VTU or CSV{}", folder_.string(),
                               is_readable ? "" : R"(; run it again with --set 'output.particles=["vtu"]')"));
}

void RunReader::read_poses() {
  std::string text = read_input_file(folder_ / BODIES_FILE);
  text.erase(text.rfind('\n') + 1);  // A full disk may have cut the last row.
  constexpr auto names = std::to_array<std::string_view>({"solid", "x", "y", "z", "qw", "qx", "qy", "qz"});
  scene::CsvReader table(text, names);
  while (table.next_row()) {
    std::array<double, names.size()> row{};
    std::ranges::transform(names, row.begin(), [&](std::string_view name) { return table.number(table.column(name)); });
    const auto [solid, x, y, z, qw, qx, qy, qz] = row;
    const Pose pose{{x, y, z}, {qw, qx, qy, qz}};
    const std::size_t expected = moving_solids_[moving_poses_.size() % moving_solids_.size()];
    if (solid != double(expected) || std::abs(length(pose.orientation) - 1) > 1e-3) {
      throw InputError(
          fmt::format("the file is damaged: row {} is not a pose of solid {}", moving_poses_.size() + 1, expected));
    }
    moving_poses_.push_back(pose);
  }
  const std::size_t posed_frames = moving_poses_.size() / moving_solids_.size();
  if (posed_frames == 0 || (posed_frames < size_ && is_there(folder_ / SUMMARY_FILE))) {
    throw InputError(fmt::format("the file is truncated: it has the poses of {} frames, not {}", posed_frames, size_));
  }
  size_ = std::min(size_, posed_frames);
}

}  // namespace octosph::runner
