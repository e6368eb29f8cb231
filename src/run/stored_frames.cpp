#include "run/stored_frames.h"

#include <vector>

#include "core/input_file.h"
#include "formats/vtu.h"
#include "run/output_names.h"

namespace octosph::runner {
namespace {

bool folder_has(const std::filesystem::path& folder, const std::string& name) {
  std::error_code unreachable;
  return std::filesystem::exists(folder / name, unreachable);
}

}  // namespace

std::string vtk_file_in(const std::filesystem::path& folder, std::uint64_t frame, int ranks) {
  for (const std::string& name : {vtk_file(frame, 1), pvtu_file(frame)}) {
    if (folder_has(folder, name)) return name;
  }
  return vtk_file(frame, ranks);
}

std::function<std::string(std::uint64_t frame)> vtk_series_in(const std::filesystem::path& folder,
                                                              std::uint64_t earlier, int ranks) {
  std::vector<std::string> names;
  while (names.size() < earlier) names.push_back(vtk_file_in(folder, names.size(), ranks));
  return [names, ranks](std::uint64_t frame) { return frame < names.size() ? names[frame] : vtk_file(frame, ranks); };
}

std::optional<std::string> missing_file_of_frame(const std::filesystem::path& folder, const Scene& scene,
                                                 std::uint64_t frame) {
  int ranks = 1;
  try {
    if (writes_vtu(scene) && vtk_file_in(folder, frame) == pvtu_file(frame))
      ranks = int(formats::read_pvtu_sources(read_input_file(folder / pvtu_file(frame))).size());
  } catch (const InputError&) {
    return pvtu_file(frame);  // A loss of power may have left it empty.
  }
  for (const std::string& name : files_of_frame(scene, frame, ranks)) {
    if (!folder_has(folder, name)) return name;
  }
  return std::nullopt;
}

}  // namespace octosph::runner
