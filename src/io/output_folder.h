// The names of all that a run writes, and the care for what was there before it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/folder_lock.h"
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
std::string checkpoint_file(std::uint64_t number);
std::string image_file(std::uint64_t frame);
constexpr std::string_view IMAGE_FILE_PATTERN = "images/frame_%05d.png";

/// The whole files in `folder` that drawing a run writes. Throws InputError if it cannot be an output folder.
std::vector<std::filesystem::path> pictures_in(const std::filesystem::path& folder);

/// A file of the first `frames` frames that is not there.
std::optional<std::filesystem::path> missing_frame_file(const std::filesystem::path& folder, const Output& output,
                                                        std::uint64_t frames);

/// The checkpoints that have their final names, by number.
std::map<std::uint64_t, std::filesystem::path> checkpoints_in(const std::filesystem::path& folder);

/// It keeps other runs out of the folder for as long as it lives.
class OutputFolder {
 public:
  enum class Earlier { refused, replaced, resumed };

  /// Of an earlier run: this many frames, and the checkpoints up to this number. Without a checkpoint, nothing.
  struct Kept {
    std::uint64_t frames;
    std::uint64_t checkpoint;
    bool is_finished;  ///< Its video and plot then stay until they are replaced.
  };

  /// Changes nothing. Throws InputError if the folder is in use, if it holds an earlier run that is refused or files
  /// that only bear a run's names, or if the run would replace one of its own inputs.
  OutputFolder(const std::filesystem::path& folder, const Scene& scene, Earlier earlier);

  /// Returns whether the folder has a resolved scene. Throws InputError if that differs in a way that matters, or if
  /// there is output without one.
  [[nodiscard]] bool check_earlier_scene() const;

  /// Removes the rest of the earlier run, and writes the resolved scene with copies of the files that it names.
  void prepare(Kept kept = {});

 private:
  void take_over();
  void check_is_a_run(const std::vector<std::filesystem::path>& files) const;
  [[nodiscard]] bool is_already_in_place(const std::filesystem::path& file) const;

  std::filesystem::path folder_;
  Earlier earlier_;
  std::optional<FolderLock> lock_;
  std::vector<std::filesystem::path> inputs_;
  std::string resolved_scene_;
  std::map<std::filesystem::path, std::filesystem::path> original_of_;  ///< For each copy of a file.
  std::map<std::filesystem::path, Points> points_for_;  ///< For each file made of points held in memory.
  std::vector<std::filesystem::path> to_remove_;
};

}  // namespace octosph
