#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "bodies/deforming_mesh.h"
#include "bodies/nozzle_mount.h"
#include "octosph/frame.h"
#include "octosph/scene.h"

namespace octosph::runner {

/// The frames in the folder of a run that finished, was interrupted or failed.
class RunReader {
 public:
  /// Throws InputError if the folder holds no run, or one with no particle files.
  explicit RunReader(std::filesystem::path folder);

  /// The resolved scene, whose files are the copies in the folder.
  [[nodiscard]] const Scene& scene() const { return scene_; }

  /// As in the SceneReport.
  [[nodiscard]] const std::vector<Vec3>& centers() const { return centers_; }

  /// The number of frames, at least one.
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Throws InputError if it is past the last.
  void check_has_frame(std::size_t number) const;

  [[nodiscard]] double time(std::size_t number) const;

  /// Has a pose for every solid, and the fields that the file has. Several threads may call it at once. Throws
  /// InputError, naming the file, if that is missing or damaged.
  [[nodiscard]] Frame frame(std::size_t number) const;

 private:
  [[nodiscard]] std::filesystem::path file_of(std::size_t number) const;
  void find_frames();
  void read_poses();

  std::filesystem::path folder_;
  Scene scene_;
  std::vector<Vec3> centers_;
  Output::ParticleFormat format_ = Output::ParticleFormat::vtu;
  std::size_t size_ = 0;
  std::vector<std::size_t> moving_solids_;
  std::vector<Pose> moving_poses_;  ///< By frame, then by moving solid.
  std::vector<bodies::DeformingMesh> deforming_;
  std::vector<bodies::NozzleMount> mounts_;  ///< Empty if no emitter moves.
};

}  // namespace octosph::runner
