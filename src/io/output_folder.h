// The names of all that a run writes, and the care for what was there before it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "octosph/scene.h"

namespace octosph {

constexpr std::string_view SUMMARY_FILE = "summary.json";
constexpr std::string_view PROBES_FILE = "probes.csv";
constexpr std::string_view PROBE_PLOT_FILE = "probes.png";
constexpr std::string_view VIDEO_FILE = "video.mp4";
constexpr std::string_view PARTICLE_INDEX_FILE = "particles.pvd";
constexpr std::string_view BODIES_FILE = "bodies.csv";
constexpr std::string_view BODY_INDEX_FILE = "bodies.pvd";
constexpr std::string_view RESOLVED_SCENE_FILE = "resolved/scene.json";

/// These names too are relative to the output folder.
std::string particle_file(std::uint64_t frame, Output::ParticleFormat format);
std::string body_file(std::uint64_t frame);
std::string surface_file(std::uint64_t frame, Output::SurfaceFormat format);
std::string image_file(std::uint64_t frame);
constexpr std::string_view IMAGE_FILE_PATTERN = "images/frame_%05d.png";

/// The whole files in `folder` that drawing a run writes. Throws InputError if it cannot be an output folder.
std::vector<std::filesystem::path> pictures_in(const std::filesystem::path& folder);

class OutputFolder {
 public:
  /// Changes nothing. Throws InputError if the folder holds an earlier run and `overwrite` is false, or if the run
  /// would replace one of its own inputs.
  OutputFolder(const std::filesystem::path& folder, const Scene& scene, bool overwrite);

  /// Removes the earlier run, and writes the resolved scene with copies of the files that it names.
  void prepare() const;

 private:
  [[nodiscard]] bool is_already_in_place(const std::filesystem::path& file) const;

  std::filesystem::path folder_;
  std::string resolved_scene_;
  std::map<std::filesystem::path, std::filesystem::path> original_of_;  ///< For each copy of a file.
  std::map<std::filesystem::path, Points> points_for_;  ///< For each file made of points held in memory.
  std::vector<std::filesystem::path> to_remove_;
};

}  // namespace octosph
