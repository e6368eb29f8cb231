// Finds the frames in a run's folder. Resumed on another number of ranks, a run has both VTU and PVTU files.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "octosph/scene.h"

namespace octosph::runner {

/// The name of a frame's VTU or PVTU file. If the folder has neither, it is the one that so many ranks write.
std::string vtk_file_in(const std::filesystem::path& folder, std::uint64_t frame, int ranks = 1);

/// Those names for the `earlier` frames, and then the ones that so many ranks write.
std::function<std::string(std::uint64_t frame)> vtk_series_in(const std::filesystem::path& folder,
                                                              std::uint64_t earlier, int ranks);

/// The first of a frame's files that the folder lacks.
std::optional<std::string> missing_file_of_frame(const std::filesystem::path& folder, const Scene& scene,
                                                 std::uint64_t frame);

}  // namespace octosph::runner
