// The names of all that a run writes.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/file.h"
#include "octosph/scene.h"

namespace octosph::runner {

constexpr std::string_view MANIFEST_FILE = ".octosph-manifest";
constexpr std::string_view SUMMARY_FILE = "summary.json";
constexpr std::string_view PROBES_FILE = "probes.csv";
constexpr std::string_view PROBE_PLOT_FILE = "probes.png";
constexpr std::string_view VIDEO_FILE = "video.mp4";
constexpr std::string_view PARTICLE_INDEX_FILE = "particles.pvd";
constexpr std::string_view BODIES_FILE = "bodies.csv";
constexpr std::string_view BODY_INDEX_FILE = "bodies.pvd";
constexpr std::string_view LOAD_INDEX_FILE = "loads.pvd";
constexpr std::string_view RESOLVED_SCENE_FILE = "resolved/scene.json";

/// Rewriting an index for every one of many quick frames would take quadratic time.
constexpr std::chrono::seconds INDEX_INTERVAL{1};

/// Those in `folder` that a run may write into. Each comes before the one that it lies in.
std::vector<std::string> subfolders_of(const std::filesystem::path& folder);

/// The fields of a map's statistics that are also written as ESRI grids.
constexpr auto RASTER_FIELDS = std::to_array<std::string_view>({"depth", "depth_max", "speed_max"});

/// The names of one grid's or map's files.
struct GridFiles {
  const FieldGrid* grid = nullptr;
  bool is_map = false;

  [[nodiscard]] std::string folder() const { return (is_map ? "maps/" : "grids/") + grid->name; }
  [[nodiscard]] std::string index() const { return folder() + ".pvd"; }
  [[nodiscard]] std::string frame(std::uint64_t frame) const;
  [[nodiscard]] std::string statistics() const { return folder() + "/statistics.vti"; }
  [[nodiscard]] std::string raster(std::string_view field) const {
    return folder() + '/' + std::string(field) + ".asc";
  }
};

/// The grids, and then the maps.
std::vector<GridFiles> grid_files_of(const Scene& scene);

/// These names too are relative to the output folder.
std::string particle_file(std::uint64_t frame, Output::ParticleFormat format);
std::string pvtu_file(std::uint64_t frame);
std::string piece_file(std::uint64_t frame, int rank);
std::string body_file(std::uint64_t frame);
std::string load_file(std::uint64_t frame);
std::string surface_file(std::uint64_t frame, Output::SurfaceFormat format);
std::string checkpoint_file(std::uint64_t number);
std::string image_file(std::uint64_t frame);
constexpr std::string_view IMAGE_FILE_PATTERN = "images/frame_%05d.png";

/// The name of a piece in its PVTU file, to which it is relative.
std::string piece_source(std::uint64_t frame, int rank);

/// The VTU file of one rank, or the PVTU file of several.
std::string vtk_file(std::uint64_t frame, int ranks);

inline bool is_piece(std::string_view name) { return name.starts_with("particles/pieces/"); }

/// Only a run on several ranks writes these.
inline bool is_piece_or_pvtu(std::string_view name) { return is_piece(name) || name.ends_with(".pvtu"); }

/// Of a frame or a checkpoint.
std::uint64_t number_in_name(const std::string& name);

bool is_of_a_frame(const std::string& name);

/// A picture, the plot or the video, and not a partial one.
inline bool is_drawing(std::string_view name) { return name.ends_with(".png") || name.ends_with(".mp4"); }

/// A surface mesh, and not a partial one.
inline bool is_surface_mesh(std::string_view name) {
  return name.starts_with("surface/") && !name.ends_with(PARTIAL_SUFFIX);
}

/// All the files of one frame, as so many ranks write it.
std::vector<std::string> files_of_frame(const Scene& scene, std::uint64_t frame, int ranks = 1);

/// The files in `folder`, whole or partial, that have a name that some run writes, whoever wrote them.
std::set<std::string> files_named_as_output(const std::filesystem::path& folder);

/// Whether a run of this scene may write a file with one of those names, on some number of ranks.
bool writes(const Scene& scene, const std::string& name);

bool writes_vtu(const Scene& scene);

bool is_in_body_files(const Solid& solid);

/// These go with the VTU files, if a solid moves or deforms.
bool writes_body_files(const Scene& scene);

}  // namespace octosph::runner
