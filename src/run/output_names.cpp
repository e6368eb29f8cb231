#include "run/output_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <regex>

#include "core/file.h"
#include "core/text.h"
#include "render/stage_set.h"
#include "scene/grid_name.h"
#include "scene/names.h"
#include "scene/schedule.h"

namespace octosph::runner {

namespace fs = std::filesystem;

std::vector<std::string> subfolders_of(const fs::path& folder) {
  std::vector<std::string> subfolders{"particles/pieces", "particles", "bodies",   "loads",
                                      "surface",          "images",    "resolved", "checkpoints"};
  for (const std::string list : {"grids", "maps"}) {
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(folder / list, missing)) {
      const std::string name = path_text(entry.path().filename());
      if (entry.is_directory(missing) && scene::is_grid_name(name))
        subfolders.push_back(fmt::format("{}/{}", list, name));
    }
    subfolders.push_back(list);
  }
  return subfolders;
}

std::string GridFiles::frame(std::uint64_t frame) const { return fmt::format("{}/frame_{:05}.vti", folder(), frame); }

std::vector<GridFiles> grid_files_of(const Scene& scene) {
  std::vector<GridFiles> files;
  files.reserve(scene.grids.size() + scene.maps.size());
  for (const FieldGrid& grid : scene.grids) files.push_back({&grid, false});
  for (const FieldGrid& map : scene.maps) files.push_back({&map, true});
  return files;
}

std::vector<std::string> files_of_frame(const Scene& scene, std::uint64_t frame, int ranks) {
  const Output& output = scene.output;
  std::vector<std::string> names;
  names.reserve(output.particles.size() + output.surface.size() + 2);
  for (const auto format : output.particles)
    names.push_back(format == Output::ParticleFormat::vtu ? vtk_file(frame, ranks) : particle_file(frame, format));
  if (ranks > 1 && writes_vtu(scene)) {
    for (int rank = 0; rank < ranks; ++rank) names.push_back(piece_file(frame, rank));
  }
  for (const auto format : output.surface) names.push_back(surface_file(frame, format));
  if (writes_body_files(scene)) names.push_back(body_file(frame));
  if (output.images) names.push_back(image_file(frame));
  if (!output.loads.empty()) names.push_back(load_file(frame));
  for (const GridFiles& files : grid_files_of(scene)) {
    if (files.grid->frames) names.push_back(files.frame(frame));
  }
  return names;
}

std::set<std::string> files_named_as_output(const fs::path& folder) {
  static const std::regex written(
      fmt::format(R"((summary\.json|probes\.csv|particles\.pvd|particles/frame_\d{{5}}\.(p?vtu|csv|bgeo)|)"
                  R"(particles/pieces/frame_\d{{5}}\.\d+\.vtu|)"
                  R"(bodies\.(csv|pvd)|bodies/frame_\d{{5}}\.vtu|images/frame_\d{{5}}\.png|)"
                  R"(loads\.pvd|loads/frame_\d{{5}}\.vtu|maps/[\w-]+/(depth|depth_max|speed_max)\.asc|)"
                  R"((grids|maps)/[\w-]+(\.pvd|/(frame_\d{{5}}|statistics)\.vti)|)"
                  R"(checkpoints/checkpoint_\d{{5,15}}\.ckpt|)"
                  R"(video\.mp4|probes\.png|surface/frame_\d{{5}}\.(ply|obj)|)"
                  R"(resolved/(scene\.json|(fluid|solid|solid_\d+|sink|probe)_\d+\.(obj|stl|ply|gltf|glb|fbx|vtk)|)"
                  R"((emitter_)?motion_\d+\.csv|)"
                  R"(acceleration\.csv|terrain_\d+(\.[^.]*)?|fluid_\d+\.(vtu|csv|bgeo|bhclassic|gz)))(\{})?)",
                  PARTIAL_SUFFIX));
  std::set<std::string> names;
  const auto search = [&](const fs::path& subfolder) {
    std::error_code error;
    if (!fs::is_directory(folder / subfolder, error)) return;
    for (const auto& entry : fs::directory_iterator(folder / subfolder, error)) {
      const std::string name = path_text(subfolder / entry.path().filename());
      // Copies keep their extensions as the user wrote them.
      if (std::regex_match(subfolder == "resolved" ? lower_case(name) : name, written)) names.insert(name);
    }
    check_written(folder / subfolder, error);
  };
  search("");
  for (const std::string& subfolder : subfolders_of(folder)) search(subfolder);
  return names;
}

std::uint64_t number_in_name(const std::string& name) { return std::stoull(name.substr(name.rfind('_') + 1)); }

// A grid's own name may begin as a frame's does.
bool is_of_a_frame(const std::string& name) {
  return name.compare(name.rfind('/') + 1, 6, "frame_") == 0 && name.find(".pvd") == std::string::npos;
}

std::string particle_file(std::uint64_t frame, Output::ParticleFormat format) {
  return fmt::format("particles/frame_{:05}.{}", frame, scene::PARTICLE_FORMAT_NAMES[std::size_t(format)]);
}

std::string pvtu_file(std::uint64_t frame) { return fmt::format("particles/frame_{:05}.pvtu", frame); }

std::string piece_source(std::uint64_t frame, int rank) {
  return fmt::format("pieces/frame_{:05}.{}.vtu", frame, rank);
}

std::string piece_file(std::uint64_t frame, int rank) { return "particles/" + piece_source(frame, rank); }

std::string vtk_file(std::uint64_t frame, int ranks) {
  return ranks > 1 ? pvtu_file(frame) : particle_file(frame, Output::ParticleFormat::vtu);
}

std::string body_file(std::uint64_t frame) { return fmt::format("bodies/frame_{:05}.vtu", frame); }

std::string load_file(std::uint64_t frame) { return fmt::format("loads/frame_{:05}.vtu", frame); }

std::string surface_file(std::uint64_t frame, Output::SurfaceFormat format) {
  return fmt::format("surface/frame_{:05}.{}", frame, scene::SURFACE_FORMAT_NAMES[std::size_t(format)]);
}

std::string checkpoint_file(std::uint64_t number) { return fmt::format("checkpoints/checkpoint_{:05}.ckpt", number); }

std::string image_file(std::uint64_t frame) { return fmt::format("images/frame_{:05}.png", frame); }

bool writes_vtu(const Scene& scene) {
  return std::ranges::count(scene.output.particles, Output::ParticleFormat::vtu) > 0;
}

bool is_in_body_files(const Solid& solid) { return rendering::moves(solid) || scene::deforms(solid.shape); }

bool writes_body_files(const Scene& scene) {
  return writes_vtu(scene) && std::ranges::any_of(scene.solids, is_in_body_files);
}

bool writes(const Scene& scene, const std::string& name) {
  if (is_of_a_frame(name)) {
    const std::uint64_t frame = number_in_name(name);
    return double(frame) < scene::Schedule{scene.output.fps, scene.duration}.count() &&
           (is_piece_or_pvtu(name) ? writes_vtu(scene) : std::ranges::count(files_of_frame(scene, frame), name) > 0);
  }
  if (name.starts_with("grids/") || name.starts_with("maps/")) {
    return std::ranges::any_of(grid_files_of(scene), [&](const GridFiles& files) {
      return name == files.index() ? files.grid->frames
                                   : files.grid->statistics && name.starts_with(files.folder() + '/');
    });
  }
  if (name == LOAD_INDEX_FILE) return !scene.output.loads.empty();
  if (name == PARTICLE_INDEX_FILE) return writes_vtu(scene);
  if (name == BODY_INDEX_FILE) return writes_body_files(scene);
  if (name == BODIES_FILE) return std::ranges::any_of(scene.solids, rendering::moves);
  if (name == PROBES_FILE) return !scene.probes.empty();
  if (name == PROBE_PLOT_FILE) return scene.output.images && !scene.probes.empty();
  return name != VIDEO_FILE || (scene.output.images && scene.output.video);
}

}  // namespace octosph::runner
